"""The oracle for the prover: every rule of the sequent calculus at every place, memoised."""

import functools

from catgut.grammar.formulas import Function, Product
from catgut.grammar.terms import Const, evaluate, project, quote


def plain_readings(formulas, goal, values):
    """The terms of all proofs of a sequent, where ``values`` are those of its words."""
    slots = [Const(f"#{index}") for index in range(len(formulas) + 40)]

    def put(term, arguments):
        return evaluate(term, lambda slot: arguments[int(slot.name[1:])])

    @functools.cache
    def prove(items, goal):
        found, size = set(), len(items)
        x = slots[:size]
        if items == (goal,):
            found.add(x[0])
        if isinstance(goal, Function) and goal.slash == "/":
            for body in prove((*items, goal.argument), goal.result):
                found.add(quote(lambda h, body=body: put(body, [*x, h])))
        if isinstance(goal, Function) and goal.slash == "\\":
            for body in prove((goal.argument, *items), goal.result):
                found.add(quote(lambda h, body=body: put(body, [h, *x])))
        if isinstance(goal, Product):
            for cut in range(1, size):
                for first in prove(items[:cut], goal.left):
                    for second in prove(items[cut:], goal.right):
                        found.add(quote((put(first, x), put(second, x[cut:]))))
        for at, item in enumerate(items):
            if isinstance(item, Product):
                halves = [project(0, x[at]), project(1, x[at])]
                for body in prove((*items[:at], item.left, item.right, *items[at + 1 :]), goal):
                    found.add(quote(put(body, [*x[:at], *halves, *x[at + 1 :]])))
            if not isinstance(item, Function):
                continue
            spans = {
                "/": [(at + 1, stop) for stop in range(at + 2, size + 1)],
                "\\": [(start, at) for start in range(at)],
                "|": [(start, stop) for stop in range(at + 1) for start in range(stop)],
            }
            for start, stop in spans[item.slash]:

                def after(row, kept, result, at=at, start=start, stop=stop, slash=item.slash):
                    if slash == "|":
                        return (*row[:start], kept, *row[stop:at], result, *row[at + 1 :])
                    return (*row[: min(start, at)], result, *row[max(stop, at + 1) :])

                for argument in prove(items[start:stop], item.argument):
                    value = put(argument, x[start:stop])
                    for body in prove(after(items, item.argument, item.result), goal):
                        found.add(quote(put(body, after(x, value, x[at](value)))))
        return found

    return {str(quote(put(term, values))) for term in prove(tuple(formulas), goal)}
