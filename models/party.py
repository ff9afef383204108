"""Whom to invite to a party: small enough to follow clause learning by hand."""

import cspkit as csp

GUESTS = ["Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ivy"]


def build() -> csp.Model:
    model = csp.Model()
    invited = [model.var(guest, ["yes", "no"]) == "yes" for guest in GUESTS]
    ann, bob, _, dan, eve, fay, gus, hal, ivy = invited  # Cat gets on with everyone
    model.add(dan.implies(eve), name="Dan brings Eve")
    model.add(eve.implies(fay), name="Eve brings Fay")
    model.add((bob & eve).implies(gus), name="Bob and Eve need Gus")
    model.add(~(fay & gus), name="Fay avoids Gus")
    model.add(hal == ivy, name="Hal goes with Ivy")
    model.add(ann.implies(hal != ivy), name="Ann wants just one of Hal and Ivy")
    return model


def show(solution: csp.Solution) -> str:
    return "\n".join(f"{guest} {solution[guest]}" for guest in GUESTS)
