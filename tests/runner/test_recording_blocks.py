"""Random programs say which of their lines ran. The Node recorder must lose none of those."""

import json
import random
import subprocess
from pathlib import Path
from types import SimpleNamespace

from reviews.runner import inside
from reviews.runner.context import Tracing
from reviews.runner.recording.traces import read_traces, start_tracing

STATEMENTS = [
    "v = MARK",
    "v = MARK + (COIN || await v)",
    "v = MARK || COIN || await v",
    "v = MARK || COIN && await f(v)",
    "v = MARK || COIN ? v : await v",
    "v = MARK || COIN ? await v : v",
    "f(MARK, COIN || await v, 2)",
    "f(MARK, COIN ? `${v}}` : /[}]/)",
    "v = MARK || (COIN ? f : null)?.(await v)",
    "v = MARK || COIN; v ||= await v",
    "v = MARK || await v",
    "if (MARK || COIN) return COIN || v",
    "if (MARK || COIN) throw v",
    "if (MARK || COIN) await v",
    "for (let i = MARK; COIN; i++) f(() => i)",
]
BLOCKS = [
    ["if (MARK || COIN) {", "}"],
    ["if (MARK || COIN && await v) {", "} else {", "}"],
    ["for (let i = MARK; i < 2 && COIN; i++) {", "}"],
    ["for (let i = MARK; COIN; i++) { f(() => i);", "}"],
    ["while (MARK || COIN) {", "}"],
    ["do {", "} while (COIN);"],
    ["for (const i of MARK || [1, 2]) {", "if (COIN) continue;", "if (COIN) break;", "}"],
    ["for await (const i of MARK || (COIN ? [1] : [])) {", "}"],
    ["try {", "} catch {", "}"],
    ["try {", "} finally {", "}"],
    ["switch (MARK || COIN) { case true:", "break; case 3:", "default:", "}"],
    ["await f(MARK, async () => {", "})();"],
]
HELPERS = """const seen = (exports.seen = []), mark = (line) => (seen.push(line), 0);
let v, n = %d, f = (...all) => all.pop(), coin = () => (n = (n * 48271) %% 2147483647) %% 7 < 3;
exports.run = async function () {"""
MAIN = """(async () => { const seen = {};
for (const name of require("fs").readdirSync(".").filter((name) => name.startsWith("p"))) {
  const program = require(`./${name}`);
  await program.run().catch(() => {});
  seen[name] = program.seen;
}
console.log(JSON.stringify(seen)); })();"""


def body(chance, ending, depth):
    for _ in range(chance.randint(1, 4)):
        if depth and chance.random() < 0.4:
            first, *rest = chance.choice(BLOCKS)
            yield first
            for line in rest:
                yield from (*body(chance, ending, depth - 1), line)
        else:
            yield chance.choice(STATEMENTS) + ending


def source(seed):
    chance = random.Random(seed)
    lines = [*(HELPERS % (seed + 1)).split("\n"), *body(chance, chance.choice([";", ""]), 3), "};"]
    return [line.replace("MARK", f"mark({n})").replace("COIN", "coin()") for n, line in enumerate(lines, 1)]


def test_no_line_that_ran_is_lost_and_few_are_added(tmp_path, program):
    sources = {f"p{seed}.js": source(seed) for seed in range(300)}
    for name, text in {"main.js": [MAIN], **sources}.items():
        (tmp_path / name).write_text("\n".join(text))
    root, folder = str(tmp_path), f"{tmp_path}/traces"
    snapshot, support = SimpleNamespace(files=["main.js", *sources]), Path(inside.__file__).parent
    workspace = SimpleNamespace(root=root, scratch=root, support=support, snapshot=snapshot)
    env = start_tracing(Tracing(sources), workspace, folder)

    ran = json.loads(subprocess.check_output([program("node"), "main.js"], cwd=root, env=env))

    traces, skipped, added = list(read_traces(root, folder)), 0, 0
    for name, lines in sources.items():
        masks = [int(trace.lines.get(name, "0"), 16) for trace in traces]
        marked = {n for n, line in enumerate(lines, 1) if "mark(" in line}
        recorded = {n for n in marked if any(mask >> n & 1 for mask in masks)}
        assert not set(ran[name]) - recorded, "\n".join([name, *lines])
        skipped, added = skipped + len(marked - set(ran[name])), added + len(recorded - set(ran[name]))
    assert added < skipped / 8
