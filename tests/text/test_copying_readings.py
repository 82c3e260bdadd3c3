import copy

import catgut


def test_a_long_reading_can_be_deep_copied():
    reading = catgut.parse("the " + "old " * 150 + "cat sleeps")[0]
    other = copy.deepcopy(reading)
    assert other is not reading and (other.term, other.words) == (reading.term, reading.words)
