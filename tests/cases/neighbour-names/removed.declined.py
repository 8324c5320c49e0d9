import pandas as pd
import skimage.measure
from scipy import stats
from sklearn.linear_model.base import LinearModel  # finding
from sklearn.mixture import GMM  # finding

frame = pd.read_msgpack("rows.msg")  # finding
likeness = skimage.measure.compare_ssim(frame, frame)  # finding
parts = skimage.measure.label(frame), stats.norm, pd.DataFrame

try:
    from skimage.measure import compare_psnr
except ImportError:
    from skimage.metrics import peak_signal_noise_ratio as compare_psnr
