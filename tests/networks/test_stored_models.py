"""Models that a release fitted and pickled still answer as they did then."""

import pickle
from pathlib import Path

import numpy as np
import pytest


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_the_models_of_the_first_release():
    stored = pickle.loads(Path(__file__).with_name("fitted-0.1.0.pickle").read_bytes())
    assert len({type(model) for model, _, _ in stored}) == 5
    for model, queries, answers in stored:
        answer = getattr(model, "predict_proba", model.predict)
        np.testing.assert_allclose(answer(queries), answers, rtol=0, atol=1e-9, err_msg=repr(model))
