"""Loads JSONL files with `datasets` and tokenizes each row as TRL does: reference.py TOKENIZER OUTPUT FILE...

OUTPUT receives a JSON list with one entry per file: the token count of each row (null if the chat template raises),
or the name of the error if the file does not load.
"""

import json
import sys
import tempfile

import datasets
import transformers


def get_sequences(row):
    """Returns the message lists that a trainer renders: two for a preference pair, and otherwise one."""
    if row.get("messages") is not None:
        return [row["messages"]]
    answers = [row[key] for key in ("completion", "chosen", "rejected") if row.get(key) is not None]
    return [(row.get("prompt") or []) + answer for answer in answers]


def count_tokens(tokenizer, row):
    tools = row.get("tools")
    tools = (json.loads(tools) if isinstance(tools, str) else tools) or None
    try:
        encodings = [tokenizer.apply_chat_template(messages, tools=tools) for messages in get_sequences(row)]
    except Exception:
        return None
    return max(len(encoding["input_ids"]) for encoding in encodings)


def count_file(tokenizer, path):
    with tempfile.TemporaryDirectory() as cache_directory:
        try:
            dataset = datasets.Dataset.from_json(path, cache_dir=cache_directory)
        except Exception as error:
            return type(error.__cause__ or error).__name__
        return [count_tokens(tokenizer, row) for row in dataset]


if __name__ == "__main__":
    tokenizer_name, output_path, *paths = sys.argv[1:]
    datasets.disable_progress_bars()
    transformers.logging.set_verbosity_error()
    model_tokenizer = transformers.AutoTokenizer.from_pretrained(tokenizer_name)
    with open(output_path, "w", encoding="utf-8") as output:
        json.dump([count_file(model_tokenizer, path) for path in paths], output)
