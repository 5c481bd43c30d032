from .api.inputs import load as load
from .api.model import Model as Model
from .api.model import fit as fit
from .errors import PriorlineError as PriorlineError
from .errors import PriorlineWarning as PriorlineWarning
