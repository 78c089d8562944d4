"""PyHealth's RETAIN on the cases that `benchmarks.new_onset` left in its folder. It imports nothing of kgtrace.

PyHealth pins old libraries, so it needs an environment of its own:

    uv run --no-project --python 3.11 --with pyhealth==1.1.6 --with "numpy<2" benchmarks/retain.py WORK_FOLDER

One multi-label model has PyHealth's default sizes. A fifth of the training patients choose the epoch, by their loss.
"""

import json
import sys
import zlib
from copy import deepcopy
from pathlib import Path

import numpy as np
import torch
from pyhealth.datasets import SampleEHRDataset, get_dataloader
from pyhealth.models import RETAIN

MOST_EPOCHS, PATIENCE = 100, 3


def samples(cases: list[dict]) -> list[dict]:
    return [
        {"patient_id": c["patient"], "visit_id": str(n), "codes": c["visits"], "label": list(map(str, c["labels"]))}
        for n, c in enumerate(cases)
    ]


def predictions(training: list[dict], test: list[dict], targets: int, seed: int) -> np.ndarray:
    torch.manual_seed(seed)
    # One made-up case shows the model every label. It is not trained on.
    every = {"patient_id": "", "visit_id": "", "codes": training[0]["codes"], "label": list(map(str, range(targets)))}
    model = RETAIN(SampleEHRDataset([every, *training]), ["codes"], "label", "multilabel")
    held = [zlib.crc32(sample["patient_id"].encode()) % 5 == 0 for sample in training]
    fitted, checked = ([s for s, out in zip(training, held, strict=True) if out == side] for side in (False, True))
    optimizer, best = torch.optim.Adam(model.parameters(), 1e-3), (np.inf, 0, None)
    for epoch in range(MOST_EPOCHS):
        model.train()
        for batch in get_dataloader(fitted, 32 if len(fitted) < 5000 else 128, shuffle=True):
            optimizer.zero_grad()
            model(**batch)["loss"].backward()
            optimizer.step()
        model.eval()
        with torch.no_grad():
            loss = sum(float(model(**batch)["loss"]) * len(batch["label"]) for batch in get_dataloader(checked, 512))
        best = min(best, (loss, epoch, deepcopy(model.state_dict())), key=lambda entry: entry[0])
        if epoch - best[1] >= PATIENCE:
            break
    model.load_state_dict(best[2])
    with torch.no_grad():
        risks = torch.cat([model(**batch)["y_prob"] for batch in get_dataloader(test, 512)]).numpy()
    return risks[:, model.label_tokenizer.convert_tokens_to_indices(every["label"])]


if __name__ == "__main__":
    for file in sorted(Path(sys.argv[1]).glob("*/cases.json")):
        cases = json.loads(file.read_bytes())
        for name, training in cases["training"].items():
            if not (out := file.with_name(f"RETAIN-{name}.npy")).exists():
                seed = int(name.rpartition("-")[2])
                np.save(out, predictions(samples(training), samples(cases["test"]), cases["targets"], seed))
                print(out, flush=True)
