"""What a data set's class names mean: each allows one or several of SDD's classes."""

from slz_landing.core.surfaces import GROUND, Surface

_FLAT = (Surface.UNLABELED, *GROUND, Surface.WATER, Surface.POOL, Surface.AR_MARKER)
_PLANTS = (Surface.VEGETATION, Surface.TREE, Surface.BALD_TREE)
LABEL_SETS: dict[str, tuple[Surface, ...]] = {
    **{surface.label: (surface,) for surface in Surface},
    "ground": GROUND,
    "non-paved-ground": (Surface.DIRT, Surface.GRASS, Surface.GRAVEL),
    "raised": tuple(s for s in Surface if s not in (*_FLAT, Surface.PERSON, Surface.DOG)),
    "building": (Surface.ROOF, Surface.WALL, Surface.WINDOW, Surface.DOOR),
    "facade": (Surface.WALL, Surface.WINDOW, Surface.DOOR),
    "plants": _PLANTS,
    "grass-or-plants": (Surface.GRASS, *_PLANTS),
    "any-water": (Surface.WATER, Surface.POOL),
}
_SYNONYMS = {
    "road": "paved-area",
    "paved": "paved-area",
    "paved-ground": "paved-area",
    "buildings": "building",
    "tree-or-shrub": "plants",
    "people": "person",
    "vehicle": "car",
    "wheeled-vehicles": "car",
}
_IN_COARSE_SETS = {"vegetation": "plants", "water": "any-water"}
NO_LABEL = {"unlabeled", "unlabelled", "unknown", "conflicting", "background"}


def label_sets(class_names: dict[int, str]) -> dict[int, str]:
    """Each index's name as we spell it: a key of LABEL_SETS, if we know the class."""
    plain = {index: "-".join(n.replace("_", " ").split()) for index, n in class_names.items()}
    # Sets that say just "ground" are coarse throughout: their vegetation includes trees.
    synonyms = _SYNONYMS | (_IN_COARSE_SETS if "ground" in plain.values() else {})
    return {index: synonyms.get(name, name) for index, name in plain.items()}


def is_coarse(class_names: dict[int, str]) -> bool:
    """Whether some label is wider than one class. Such sets are taken from higher up."""
    return any(len(LABEL_SETS.get(name, ())) > 1 for name in label_sets(class_names).values())
