"""Enumerate the three-input rules, keep those that are new and use some content, and test them."""

import catgut

PAIRS = [
    ("tigers devour antelopes", "carnivores eat mammals"),
    ("surgeons sketch violins", "doctors draw instruments"),
    ("poodles nibble biscuits", "dogs eat food"),
]

# A rule that is no iterated pair of two-input rules must see all three words at once.
candidates = [
    r for r in catgut.rules(inputs=3, env="all") if r.properties.keeps and not r.properties.iterated
]
space = catgut.WordSpace()
scores = {
    r: sum(catgut.entails(a, b, rule=r, vectors=space).k_E for a, b in PAIRS) / len(PAIRS)
    for r in candidates
}

for rule in sorted(scores, key=scores.get, reverse=True)[:5]:
    print(f"{rule.id:12} {rule.formula:32} mean k_E {scores[rule]:.3f}")

best = max(scores, key=scores.get)
print(catgut.check_laws(best))
catgut.draw(best, "rule.svg")
print("Three pairs prove nothing: `catgut search` does this on data sets, with a held-out part.")
