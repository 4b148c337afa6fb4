"""Usage: latency.py FILE... [-- COMPILER FLAG...], in a source tree, whose files it leaves alone.

Types a line into kernels and host functions of each file, and compares the CPU time until the server's
diagnostics with that of Clang's bare parse. Neither works in parallel, so on an idle machine that is the wait.
docs/editors.md has the results.
"""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

LINTER = os.environ.get("CUDA_RACE_LINT", Path(__file__).parents[3] / "build/bin/cuda-race-lint")
TOOLKIT = os.environ.get("CUDA_HOME", "/usr/local/cuda")
EDITS = 3  # Of each kind, spread over the file.


class Server:
    def __init__(self, flags):
        self.process = subprocess.Popen([LINTER, "--lsp", "--", *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.send(id=0, method="initialize", params={"capabilities": {"window": {"workDoneProgress": True}}})

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def seconds(self):
        """The CPU time of the server and of the checks that have ended."""
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")

    def check(self, method, document, **params):
        """Returns the seconds until the first and the last diagnostics, and whether they agree."""
        start, answers = self.seconds(), []
        self.send(method=method, params={"textDocument": document, **params})
        while True:
            size = int(self.process.stdout.readline().split()[1])
            message = json.loads(self.process.stdout.read(size + 2))
            body = message.get("params", {})
            if "method" in message and "id" in message:
                self.send(id=message["id"], result=None)
            elif body.get("uri") == document["uri"] and body.get("version") == document["version"]:
                answers.append((self.seconds() - start, body["diagnostics"]))
            elif body.get("value", {}).get("kind") == "end":
                return answers[0][0], self.seconds() - start, answers[0][1] == answers[-1][1]


def parse_seconds(path, flags):
    start = sum(os.times()[2:4])
    subprocess.run(["clang++-22", "-x", "cuda", "--cuda-device-only", "-fsyntax-only", "--cuda-gpu-arch=sm_80",
                    "-std=c++17", "-w", f"--cuda-path={TOOLKIT}", "-isystem", f"{TOOLKIT}/include/cccl", *flags, path],
                   stderr=subprocess.DEVNULL)
    return sum(os.times()[2:4]) - start


def edits(text):
    """Yields the kind of each edit, with the text after it and all before it."""
    heads = {"kernel": r"(?m)^(?!\s*//).*__global__[^;{]*\{", "host": r"(?m)^(?:static )?(?:void|int|bool) \w+\([^;{]*\) *\{"}
    lines = {"kernel": "\n    __shared__ int typed; typed += threadIdx.x;", "host": "\n    int typed = 0;"}
    for kind, head in heads.items():
        ends = [match.end() for match in re.finditer(head, text)]
        for end in reversed(ends[:: max(1, -(-len(ends) // EDITS))]):
            last = text[:end] + "\n    if (typ" + text[end:]
            text = text[:end] + lines[kind] + text[end:]
            yield kind, text
    yield "half-typed", last


def main():
    words = sys.argv[1:] + ["--"]
    paths, flags = words[: words.index("--")], words[words.index("--") + 1 : -1]
    for path in paths:
        server, text = Server(flags), Path(path).read_text()
        nonce = f"// {time.time()}\n"  # Keeps the results of earlier runs out.
        document = {"uri": Path(path).resolve().as_uri(), "version": 0}
        server.check("textDocument/didOpen", {**document, "languageId": "cuda", "text": text + nonce})
        times, before = {}, parse_seconds(path, flags)
        for document["version"], (kind, edited) in enumerate(edits(text), 1):
            times.setdefault(kind, []).append(
                server.check("textDocument/didChange", document, contentChanges=[{"text": edited + nonce}]))
        server.process.communicate()
        clang = min(before, parse_seconds(path, flags))
        print(f"{path}: {len(text.splitlines())} lines, Clang {clang:.2f} s")
        for kind, runs in times.items():
            first, last, agree = zip(*runs)
            print(f"  {kind}: first {' '.join(f'{each / clang:.2f}' for each in sorted(first))} of that, "
                  f"full check after {median(last):.1f} s, the same in {sum(agree)} of {len(runs)}")


main()
