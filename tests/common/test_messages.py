import re

import pytest

from gd_visualizer import DesignSettings, InputError, Settings, fit_table
from gd_visualizer.common.messages import Catalog, Setting, for_window


def test_a_setting_is_a_flag_in_the_terminal_and_a_control_in_the_window():
    with pytest.raises(InputError) as refusal:
        fit_table({"x": [1, 2], "y": ["a", "b"]}, Settings(design=DesignSettings(target="y")))
    assert refusal.value.message.settings == [Setting.TARGET]
    assert "Set --target to" in str(refusal.value)
    assert "Set “Target” to" in for_window(refusal.value.message)


def test_no_sentence_that_the_window_can_show_spells_out_a_flag():
    catalogs = [each for each in Catalog.__subclasses__() if ".cli." not in each.__module__]
    forms = [form for catalog in catalogs for text in catalog for form in text.forms]
    assert len(forms) > 100
    assert [form for form in forms if re.search(r"--[a-z]", form)] == []
