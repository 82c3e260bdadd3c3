"""Reading a picture as a person would: from its ink alone."""

import itertools

import numpy as np

from catgut.drawing.canvas import DOT_RADIUS
from catgut.drawing.curves import Bounds, flatten
from catgut.network.graph import Builder, Node

ATOM = ("x", 0)


def shapes(picture, *kinds):
    return [shape for shape in picture.shapes if shape.kind in kinds]


def texts(picture):
    return ["".join(run.text for run in label.text) for label in picture.labels]


def extent(shape):
    return Bounds.of(flatten(shape.curve))


def contains(outer, inner):
    return (
        outer.left < inner.left
        and inner.right < outer.right
        and outer.top < inner.top
        and inner.bottom < outer.bottom
    )


def ink(shape):
    """Points along a shape's outline, less than half a point apart."""
    corners = np.array(flatten(shape.curve))
    along = np.concatenate([[0], np.cumsum(abs(np.diff(corners)))])
    return np.interp(np.union1d(along, np.arange(0, along[-1], 0.45)), along, corners)


def within(points, bounds):
    x, y = points.real, points.imag
    return (bounds.left < x) & (x < bounds.right) & (bounds.top < y) & (y < bounds.bottom)


def collisions(picture):
    """Each label that touches a label or a line, and each box or spider that lies on something not its own."""
    found, names = [], texts(picture)
    boxes = [label.bounds for label in picture.labels]
    found += [
        (names[i], names[j])
        for i, j in itertools.combinations(range(len(boxes)), 2)
        if boxes[i].meets(boxes[j])
    ]
    lines = [shape for shape in picture.shapes if shape.stroke or shape.kind != "region"]
    inks = [ink(shape) for shape in lines]
    owner = np.repeat(np.arange(len(lines)), [len(points) for points in inks])
    points = np.concatenate([np.zeros(0), *inks])
    for name, bounds in zip(names, boxes):
        found += [
            (name, lines[index].kind) for index in set(owner[within(points, bounds.padded(0.4))])
        ]
    for own, shape in enumerate(lines):
        bounds = extent(shape)
        if shape.kind == "dot":
            near = set(owner[abs(points - bounds.centre) < DOT_RADIUS + 1.2]) - {own}
            ends = [(lines[index].curve[0], lines[index].curve[-1]) for index in near]
            found += [
                ("dot", pair)
                for pair in ends
                if min(abs(end - bounds.centre) for end in pair) > 1e-6
            ]
        elif shape.kind == "box" and shape.name != "frame":
            core = bounds.padded(-0.3)._replace(
                left=bounds.left + 2.1 * (shape.name == "Copy") + 0.3
            )
            core = core._replace(right=bounds.right - 2.1 * (shape.name == "Copy") - 0.3)
            found += [
                (shape.name, lines[index].kind)
                for index in set(owner[within(points, core)]) - {own}
            ]
    return found


class Tracing:
    """Follows the wires. Those that share an end are one, and an end on a box's outline is a port of that box."""

    def __init__(self, picture):
        self.builder, self.ends = Builder(), {}
        for shape in shapes(picture, "wire"):
            wire = self.builder.wire("x")
            for end, inward in (
                (shape.curve[0], flatten(shape.curve)[1]),
                (shape.curve[-1], flatten(shape.curve)[-2]),
            ):
                self.ends.setdefault(self.key(end), []).append((wire, inward - end))
        dots = {self.key(extent(dot).centre) for dot in shapes(picture, "dot")}
        for end, found in self.ends.items():
            assert len(found) <= 2 or end in dots, "three wires meet without a spider"
            self.builder.join(*(wire for wire, _ in found))
        for _ in dots - set(self.ends):
            self.builder.wire("x")
        self.loose = {
            end for end, found in self.ends.items() if len(found) == 1 and end not in dots
        }

    @staticmethod
    def key(point):
        return complex(round(point.real + 1.23e-5, 3), round(point.imag + 1.23e-5, 3))

    def take(self, bounds):
        """The wires that end in a rectangle, from left to right."""
        found = [end for end in self.loose if bounds.padded(0.01).meets(Bounds.of([end]))]
        self.loose -= set(found)
        return [self.ends[end][0][0] for end in sorted(found, key=lambda end: (end.real, end.imag))]

    def sides(self, box):
        """The wires on a box's top and on its bottom."""
        bounds = extent(box)
        return self.take(bounds._replace(bottom=bounds.top)), self.take(
            bounds._replace(top=bounds.bottom)
        )

    def add(self, name, wires, inputs=0):
        self.builder.add(Node(name, tuple(wires), (ATOM,) * len(wires), inputs))

    def network(self):
        """Wires that are still loose are inputs if they run down from their ends, and otherwise outputs."""
        loose = [
            self.ends[end][0] for end in sorted(self.loose, key=lambda end: (end.real, end.imag))
        ]
        inputs = [wire for wire, inward in loose if inward.imag > 1e-9]
        boundary = inputs + [wire for wire, inward in loose if inward.imag <= 1e-9]
        return self.builder.build(boundary, [ATOM] * len(boundary), len(inputs))


def traced(picture):
    """The network of a picture that reads from top to bottom."""
    tracing = Tracing(picture)
    for box in shapes(picture, "box"):
        above, below = tracing.sides(box)
        tracing.add(box.name.lower(), above + below, len(above))
    return tracing.network()


def bare(network):
    """A network with only what a picture shows of it: names, and which ports share a wire."""
    builder = Builder([frozenset("x")] * len(network.atoms))
    for node in network.nodes:
        builder.add(Node(node.name.lower(), node.wires, (ATOM,) * len(node.wires), node.inputs))
    return builder.build(network.boundary, [ATOM] * len(network.boundary), network.inputs)
