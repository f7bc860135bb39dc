"""Which judge has the last word on a passage, and what the user is told if there is none."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from sentorder.calibration import JudgeCalibration
from sentorder.models.judge import wanted_judges
from sentorder.options import Options
from sentorder.search import JUDGE, Judge

if TYPE_CHECKING:
    from sentorder.models.passes import Passes

JUDGED_ORDERS = 5
JUDGE_MARGIN = 3.0


def choose_judge(passes: "Passes", options: Options) -> tuple[Judge, JudgeCalibration] | tuple[None, None]:
    """The largest that the options want and the passage can have. It loads here."""
    models = passes.models
    if options.wants_judge and not passes.judge_obstacle:
        read, fitted = passes.judge, models.judge_calibration
    elif _is_for_small_judge(passes, options) and not models.small_judge_obstacle:
        read, fitted = passes.small_judge, models.small_judge_calibration
    else:
        return None, None
    weight = fitted.weight * options.weight(JUDGE)
    # The last step keeps only what is judged, and a given beam size promises so many finalists.
    reach = (options.beam_size,) if options.beam_size and not options.wants_judge else (JUDGED_ORDERS, JUDGE_MARGIN)
    return Judge(lambda orders: [weight * score for score in read(orders)], *reach), fitted


def prepare_judge(passes: "Passes", options: Options, report: Callable[[str], object] = lambda _: None) -> list[str]:
    """Call it before taking the models' lock. Returns a note if the search must do without the judge that it wants."""
    notes = []
    if options.wants_judge:
        report("Loading the judge. The first time, this downloads 3.4 GB.")
        if obstacle := passes.judge_obstacle:
            notes.append(f"The effort Best ran without its judge, the large model. {obstacle}")
    elif _is_for_small_judge(passes, options) and (obstacle := passes.models.small_judge_obstacle):
        notes.append(f"This ran without the small judge, so it is right less often. {obstacle}")
    choose_judge(passes, options)
    return notes


def _is_for_small_judge(passes: "Passes", options: Options) -> bool:
    return options.wants_small_judge and wanted_judges() != "off" and passes.suits_small_judge
