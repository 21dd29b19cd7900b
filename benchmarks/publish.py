#!/usr/bin/env python3
"""Keeps the manual's figures. See bench-record and bench-page in Makefile.inc.

publish.py cases                       prints the pattern of the leading cases
publish.py record PATTERN CASES RANKS  puts the output of bench and bench-mpi in docs/results.md
publish.py page                        makes the picture and table of docs/performance.md from that
"""

import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

DOCS = Path(__file__).resolve().parent.parent / "docs"
RESULTS, PAGE, PICTURE = DOCS / "results.md", DOCS / "performance.md", DOCS / "performance.svg"


class Choice(NamedTuple):
    work: str
    against: str
    case: str
    variants: str  # a pattern: the fastest of those that end in it is shown


class Figure(NamedTuple):
    ratio: float  # rill's time over the baseline's
    rill: str
    baseline: str


RANKS = "bench-mpi"
CHOICES = [
    Choice("Sum, in memory", "plain reduction clause", "sum/exact", "plain"),
    Choice("Dot product, in memory", "tuned reduction clause", "solver/dot-4e7", "tuned"),
    Choice("Dot product, in cache", "tuned reduction clause", "solver/dot-3e4", "tuned"),
    Choice("Four results, in memory", "tuned loop", "solver/each-4e7", "tuned"),
    Choice("Four results, in cache", "tuned loop", "solver/each-3e4", "tuned"),
    Choice("100 sums inside a region, in cache", "tuned omp for", "calls/team-100x30000", "tuned"),
    Choice("One sum over 2 ranks", "MPI_Allreduce", RANKS, ""),
    Choice("Deposits in 4,096 cells", "omp atomic", "arrays/cells-2^12", "omp atomic"),
    Choice("Deposits in 2 million cells", "omp atomic", "arrays/cells-2^21", "omp atomic"),
    Choice("Mean along an axis, with gaps", "tuned loop", "arrays/missing-first", "tuned"),
    Choice("Sort", "vqsort, on one thread", "sort/random", "vqsort"),
    Choice("Distinct, a million values", "tuned hash table", "distinct/i64", "table( a thread)?"),
    Choice("Sums by 1,000 keys", "tuned hash table", "group/few-sparse", "table( a thread)?"),
    Choice("Sums by a million keys", "tuned hash table", "group/many", "table( a thread)?"),
]

# One grey and two colours that show on white and on black, with no background of their own.
PLOT = """
set terminal svg size 820,{height} dynamic font 'sans-serif,14' noenhanced
grey = '#797f87'
set border 1 linecolor rgb grey
set logscale x 2
set xrange [{least}:{most}]
set yrange [{rows} - 0.4:-0.6]
set xtics nomirror textcolor rgb grey
set format x '%g ×'
set ytics scale 0 textcolor rgb grey
set lmargin at screen 0.5
set xlabel "rill's time over the baseline's (left is faster)" textcolor rgb grey
set grid xtics linetype 1 linecolor rgb '#c0797f87'
set arrow from 1, graph 0 to 1, graph 1 nohead front linecolor rgb grey
set style fill solid noborder
unset key
plot $rows using 2:0:(1):2:($0 - 0.3):($0 + 0.3):($2 < 1 ? 0x2f81d6 : 0xd9730d):ytic(1) \\
        with boxxyerror linecolor rgb variable, \\
    $rows using ($2 < 1 ? $2 / 1.22 : $2 * 1.22):0:(sprintf('%.2f', $2)) with labels textcolor rgb grey
"""


def block(text: str, name: str) -> re.Match[str]:
    """Finds the generated text between <!-- name --> and <!-- end -->."""
    found = re.search(f"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", text, re.DOTALL)
    return found or sys.exit(f"publish.py: a page lacks its <!-- {name} --> block")


def rewrite(path: Path, name: str, lines: list[str]) -> None:
    text = path.read_text("utf-8")
    start, end = block(text, name).span()
    path.write_text(text[:start] + "\n".join(["", *lines, "", ""]) + text[end:], "utf-8")


def recorded(name: str) -> str:
    return block(RESULTS.read_text("utf-8"), name)[0]


def table(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.startswith("|")]


def cells(row: str) -> list[str]:
    return [cell.strip().replace("`", "") for cell in row.split("|")[1:-1]]


def by_machine(text: str) -> dict[str, list[str]]:
    """The rows of cases, under the line that names the machine and the version that gave them."""
    runs: dict[str, list[str]] = {}
    rows: list[str] = []
    for line in text.splitlines():
        if "; cores: " in line:
            rows = runs.setdefault(line, [])
        elif line.startswith("| `"):
            rows.append(line)
    return runs


def in_order(row: str) -> list[object]:
    return [int(s) if s.isdigit() else s for s in re.split(r"(\d+)", cells(row)[0])]


def record(pattern: str, cases_path: str, ranks_path: str) -> None:
    """Replaces the cases that match the pattern. The others stay under their own machine."""
    output = Path(cases_path).read_text("utf-8")
    runs = by_machine(output)
    for machine, rows in by_machine(recorded("bench")).items():
        runs.setdefault(machine, []).extend(r for r in rows if not re.search(pattern, cells(r)[0]))
    lines = []
    for machine, rows in runs.items():
        if rows:
            lines += [machine, "", *table(output)[:2], *sorted(rows, key=in_order), ""]
    verdicts = [cells(row)[-1] for rows in runs.values() for row in rows if cells(row)[-1]]
    rewrite(RESULTS, "bench", [*lines, f"Targets met: {verdicts.count('met')} of {len(verdicts)}."])
    rewrite(RESULTS, RANKS, table(Path(ranks_path).read_text("utf-8")))


def across_ranks() -> Figure:
    rows = {row[0].split(",")[0]: row for row in map(cells, table(recorded(RANKS)))}
    ours, plain = rows["rill_mpi_allreduce of one total"], rows["MPI_Allreduce of one double"]
    return Figure(float(ours[2]), ours[1].replace("us", "µs"), plain[1].replace("us", "µs"))


def figure(choice: Choice) -> Figure:
    if choice.case == RANKS:
        return across_ranks()
    found = []
    for case, pair, rill, baseline, ratio, *_ in map(cells, table(recorded("bench"))):
        if case == choice.case and re.fullmatch(f"rill : .*{choice.variants}", pair):
            times = float(ratio.split()[0])
            found.append(Figure(1 / times if "faster" in ratio else times, rill, baseline))
    return max(found) if found else sys.exit(f"publish.py: {RESULTS} lacks {choice.case}")


def draw(figures: dict[Choice, Figure]) -> None:
    data = "".join(f'"{c.work} : {c.against}" {f.ratio}\n' for c, f in figures.items())
    ratios = [f.ratio for f in figures.values()]
    script = f"set encoding utf8\n$rows << END\n{data}END" + PLOT.format(
        height=70 + 26 * len(ratios), rows=len(ratios), least=min(ratios) / 1.6, most=max(ratios) * 1.6
    )
    drawn = subprocess.run(["gnuplot"], input=script.encode(), stdout=subprocess.PIPE, check=True)
    PICTURE.write_bytes(drawn.stdout)


def page() -> None:
    figures = {choice: figure(choice) for choice in CHOICES}
    draw(figures)
    lines = ["| Work | Against | rill | That | rill is | Case |", "|---|---|--:|--:|--:|---|"]
    for c, f in figures.items():
        verdict = f"**{1 / f.ratio:.2f} × faster**" if f.ratio < 1 else f"{f.ratio:.2f} × as long"
        lines.append(f"| {c.work} | {c.against} | {f.rill} | {f.baseline} | {verdict} | `{c.case}` |")
    for machine, rows in by_machine(recorded("bench")).items():
        if {cells(row)[0] for row in rows} & {c.case for c in CHOICES}:
            lines += ["", machine]
    rewrite(PAGE, "bench-page", lines)


def main(arguments: list[str]) -> None:
    if arguments == ["cases"]:
        names = [c.case.replace("^", r"\^") for c in CHOICES if c.case != RANKS]
        print(f"^({'|'.join(names)})$")
    elif arguments == ["page"]:
        page()
    elif len(arguments) == 4 and arguments[0] == "record":
        record(*arguments[1:])
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main(sys.argv[1:])
