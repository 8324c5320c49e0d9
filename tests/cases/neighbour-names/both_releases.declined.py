from scipy.spatial.transform import Rotation

try:
    from scipy.misc import logsumexp
except ImportError:
    from scipy.special import logsumexp

turn = Rotation.identity().as_matrix()
