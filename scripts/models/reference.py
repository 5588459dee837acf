"""The scores of docs/models.md, computed with PyTorch one row at a time: reference.py TASK MODEL ROWS OUTPUT."""

import json
import math
import sys

import torch
import transformers

NAME_TYPES = {"PER": "PERSON", "ORG": "ORG", "LOC": "LOC"}


def split_dialogue(row):
    """The dialogue up to its last reply, as (is a reply, text)."""
    lines = []
    for message in row["messages"]:
        calls = [call["function"] for call in message.get("tool_calls", [])]
        texts = [message.get("content") or ""] + [f"{call['name']}({call['arguments']})" for call in calls]
        lines += [(message["role"] == "assistant", text) for text in texts if text.strip()]
    while not lines[-1][0]:
        lines.pop()
    return lines


def join_texts(lines):
    return "\n".join(text for _, text in lines)


def truncate_to_budget(prompt, rest, token_budget):
    """Drops tokens from the start of the prompt or the end of the rest, whichever is longer."""
    prompt, rest = list(prompt), list(rest)
    while len(prompt) + len(rest) > token_budget:
        prompt.pop(0) if len(prompt) >= len(rest) else rest.pop()
    return prompt, rest


def run_language_model(name, rows):
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForCausalLM.from_pretrained(name)

    def compute_losses(ids):
        ids = torch.tensor([tokenizer.bos_token_id] + ids)
        return torch.nn.functional.cross_entropy(model(ids[None]).logits[0, :-1], ids[1:], reduction="none").tolist()

    for row in rows:
        lines = split_dialogue(row)
        first = [is_reply for is_reply, _ in lines].index(True)
        line_feed = tokenizer.encode("\n")
        rest = []  # (token, the number of its reply or None)
        for number, (is_reply, text) in enumerate(lines[first:]):
            rest += [(token, None) for token in line_feed if number > 0]
            rest += [(token, number if is_reply else None) for token in tokenizer.encode(text)]
        prompt, rest = truncate_to_budget(tokenizer.encode(join_texts(lines[:first])) + line_feed, rest, 1023)
        conditioned = compute_losses(prompt + [token for token, _ in rest])[len(prompt) :]
        conditioned = [loss for loss, (_, reply) in zip(conditioned, rest) if reply is not None]
        unconditioned = []
        for number in {reply for _, reply in rest} - {None}:
            unconditioned += compute_losses([token for token, reply in rest if reply == number])
        yield {
            "ifd": math.exp((sum(conditioned) - sum(unconditioned)) / len(unconditioned)),
            "noise": sum(loss > 10 for loss in conditioned) / len(conditioned),
        }


def run_pair_classifier(name, rows):
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(name)
    for row in rows:
        lines = split_dialogue(row)
        start = max(index for index, (is_reply, _) in enumerate(lines) if not is_reply) + 1
        texts = join_texts(lines[:start]), join_texts(lines[start:])
        inputs = tokenizer(*texts, return_tensors="pt")
        if inputs["input_ids"].shape[1] > 512:
            question, answer = truncate_to_budget(*(tokenizer.encode(text, add_special_tokens=False) for text in texts), 509)
            question = [tokenizer.cls_token_id, *question, tokenizer.sep_token_id]
            answer = [*answer, tokenizer.sep_token_id]
            inputs = {
                "input_ids": torch.tensor([question + answer]),
                "token_type_ids": torch.tensor([[0] * len(question) + [1] * len(answer)]),
            }
        yield model(**inputs).logits.item()


def run_embeddings(name, rows):
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(name, device="cpu")
    for row in rows:
        ids = model.tokenizer(row["text"])["input_ids"]
        if len(ids) <= 256:
            yield model.encode(row["text"]).tolist()
        else:
            head_and_tail = torch.tensor([ids[:128] + ids[-128:]])
            features = {"input_ids": head_and_tail, "attention_mask": torch.ones_like(head_and_tail)}
            yield model(features)["sentence_embedding"][0].tolist()


def run_names(name, rows):
    """Null for a text of more than one window, which the pipeline would cut."""
    find = transformers.pipeline("token-classification", name, aggregation_strategy="first", device="cpu")
    for row in rows:
        text = row["text"]
        if len(find.tokenizer(text)["input_ids"]) > 512:
            yield None
            continue
        spans = [span for span in find(text) if span["entity_group"] in NAME_TYPES]
        to_utf16 = lambda index: len(text[:index].encode("utf-16-le")) // 2
        yield [
            {"type": NAME_TYPES[span["entity_group"]], "start": to_utf16(span["start"]), "end": to_utf16(span["end"])}
            for span in spans
        ]


if __name__ == "__main__":
    task, model_name, source, output = sys.argv[1:]
    score = globals()[f"run_{task}"]
    with open(source, encoding="utf-8") as file, torch.no_grad():
        results = list(score(model_name, [json.loads(line) for line in file]))
    with open(output, "w", encoding="utf-8") as file:
        json.dump(results, file)
