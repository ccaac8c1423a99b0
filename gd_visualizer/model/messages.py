"""The notes and errors of fitting, predicting and saving."""

from gd_visualizer.common.messages import Catalog


class Text(Catalog):
    UNSEEN_LEVEL = "Training never saw this level of {name}."
    NOT_A_NUMBER = "The cell in {name} is not a number."
    UNFILLED_GAP = "There is a gap in {name}, and the model was trained on rows without gaps."
    OVERFLOW = "The result overflows."
    FILLED_GAP = "There is a gap in {name}, so its training mean, {mean}, is used."
    OUTSIDE_RANGE = "{name} is outside the training range, {span}."
    NO_PREDICTION = (
        "Line {lines} has no prediction. {remark}",
        "{count:,} rows have no prediction, on lines {lines}. {remark}",
    )
    FILLED_GAPS = "Filled gaps with the training mean, in {columns}."
    EXTRAPOLATES = (
        "The model extrapolates in one row, outside the training range of {columns}.",
        "The model extrapolates in {count:,} rows, outside the training range of {columns}.",
    )
    OUTPUT_IS_DATA = (
        "“{name}” holds data that the model may have been trained on. Choose another name."
    )
    OUTPUT_IS_MODEL = "“{name}” is a model. Choose another name for the predictions."
    OUTPUT_NOT_CSV = "Predictions are written as CSV, so end “{name}” in .csv."
    NOTHING_PREDICTED = "No row can be predicted. On line {line:,}: {remark}"
    TYPED_WORD = "{name} needs a number, not {text}. Leave it blank for a gap."
