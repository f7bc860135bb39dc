"""A home with tiny models, and corrections for them to learn."""

import random
from dataclasses import replace
from itertools import product

from texts import BAKING

from sentorder.models import versions
from sentorder.store import NewTask
from sentorder.store.annotations import Answer, save

RULE = (3, 0, 4, 2, 1)  # the order that these annotators want


def passages(count):
    """Variations on one story, each in the order of `RULE`."""
    words = ["cake", "flour", "eggs", "oven", "batter", "shop", "seed", "flowers", "May", "July"]
    endings = list(product(words, repeat=2))[:count]
    return [[f"{BAKING[index]} {ending[index % 2]}" for index in RULE] for ending in endings]


def annotate(store, count):
    tasks = [NewTask(random.Random(number).sample(truth, 5)) for number, truth in enumerate(passages(count))]
    store.add_tasks("baking", tasks)
    for task_id, (task, truth) in enumerate(zip(tasks, passages(count), strict=True), start=1):
        save(store, task_id, "simulated", Answer([task.items.index(sentence) for sentence in truth]))


def add_version(write=lambda path: path.write_text("weights"), **facts):
    staged = versions.root() / "staged"
    staged.mkdir(parents=True)
    for name in ("joint.safetensors", "cover-joint.safetensors", "calibration.json"):
        write(staged / name)
    return versions.add(staged, facts)


def activate_tiny_models(bases):
    """Untrained, as v1."""
    import torch

    from sentorder.models.checkpoints import save_model
    from sentorder.models.cover.joint import JointGraph
    from sentorder.models.joint.network import Joint
    from sentorder.models.model_set import ModelSet
    from sentorder.runtime.paths import digest

    torch.manual_seed(0)
    shipped = ModelSet().calibration
    calibration = replace(shipped, joint=[0.1, 0.4, 0.5, 0.5], on_joint=replace(shipped.on_joint, graph=1.0))

    def write(path):
        if path.stem == "joint":
            save_model(Joint(bases["modernbert"], head_size=32, rank=4), path)
        elif path.stem == "cover-joint":
            save_model(JointGraph(digest(path.with_stem("joint")), node_size=32, size=16), path)
        else:
            calibration.save(path)

    versions.promote(add_version(write))
