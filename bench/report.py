"""How figures are printed."""

missed = []


def figure(name, value, target="", holds=None):
    verdict = {None: "", True: "holds", False: "MISSED"}[holds]
    print(f"{name:<58} {value:<34} {target:<22} {verdict}".rstrip(), flush=True)
    if holds is False:
        missed.append(name)


def at_most(name, value, limit, form):
    figure(name, form.format(value), f"at most {form.format(limit)}", value <= limit)


def table(header, rows):
    """In Markdown, as docs/performance.md holds it."""
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)
