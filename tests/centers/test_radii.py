import numpy as np
import pytest

from rbflab import exercises, nearest_neighbor_radii


def test_the_example_worked_by_hand():
    assert nearest_neighbor_radii([0, 1, 3, 7]) == pytest.approx([1, 1, 2, 4])
    assert nearest_neighbor_radii([0, 1, 3, 7], factor=1.5, shared=True) == 3.0


@pytest.mark.parametrize("shape", [(2, 1), (30, 5), (400, 2)])
def test_it_matches_the_plain_form(shape):
    centers = np.random.default_rng(0).normal(size=shape)
    plain = exercises.several_neighbor_radii.reference(centers, 1)
    assert nearest_neighbor_radii(centers, factor=2) == pytest.approx(2 * plain)


def test_a_copy_is_not_a_neighbor():
    assert nearest_neighbor_radii([0, 0, 2]) == pytest.approx([2, 2, 2])


@pytest.mark.parametrize("centers", [[1], [[1, 2], [1, 2]]])
def test_a_lone_center_has_no_neighbor(centers):
    with pytest.raises(ValueError, match="at least 2 distinct centers"):
        nearest_neighbor_radii(centers)


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="factor must be a positive"):
        nearest_neighbor_radii([0, 1], factor=0)
    with pytest.raises(ValueError, match="centers has NaN"):
        nearest_neighbor_radii([0, np.nan])
