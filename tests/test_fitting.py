"""Fitting the weights of the terms that choose among finalists."""

import pytest

from sentorder.errors import ModelError
from training.calibration.fitting import fit_choice


def test_a_term_that_points_to_the_right_finalist_outweighs_one_that_points_away():
    rows = [[0, 1, 0], [0, 0, 1]]
    helpful, misleading = fit_choice([(rows, [True, False])] * 5, penalty=1)
    assert helpful > 0 == misleading


def test_a_model_that_is_never_right_is_named_as_the_cause():
    with pytest.raises(ModelError, match="No finalist is right in any of 3 passages"):
        fit_choice([([[0, 1], [1, 0]], [False, False])] * 3)
