"""Reads a JSON array of HTML pages on stdin; writes trafilatura's text for each and the CPU seconds of the extraction."""

import json
import sys
import time

import trafilatura

pages = json.load(sys.stdin)
start = time.process_time()
texts = [trafilatura.extract(html) or "" for html in pages]
json.dump({"texts": texts, "cpuSeconds": time.process_time() - start}, sys.stdout)
