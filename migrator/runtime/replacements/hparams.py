class _tf1_HParams:
    """Typed, named hyperparameters, in place of tf.contrib.training.HParams."""

    def __init__(self, hparam_def=None, model_structure=None, **values):
        if hparam_def is not None:
            raise NotImplementedError("HParamDef was removed from TensorFlow")
        self._hparam_types = {}
        self._model_structure = model_structure
        for name, value in values.items():
            self.add_hparam(name, value)

    def add_hparam(self, name, value):
        if getattr(self, name, None) is not None:
            raise ValueError("Hyperparameter name is reserved: " + name)
        is_list = isinstance(value, (list, tuple))
        if is_list and not value:
            raise ValueError("Multi-valued hyperparameters cannot be empty: " + name)
        self._hparam_types[name] = (type(value[0] if is_list else value), is_list)
        setattr(self, name, value)

    def set_hparam(self, name, value):
        kind, is_list = self._hparam_types[name]
        if isinstance(value, list) and not is_list:
            raise ValueError("Must not pass a list for single-valued parameter: " + name)
        if is_list and not isinstance(value, list):
            raise ValueError(f"Must pass a list for multi-valued parameter: {name}.")
        cast = [self._cast(name, kind, item) for item in (value if is_list else [value])]
        setattr(self, name, cast if is_list else cast[0])

    def del_hparam(self, name):
        if hasattr(self, name):
            delattr(self, name)
            del self._hparam_types[name]

    def get(self, key, default=None):
        if key not in self._hparam_types:
            return default
        kind, is_list = self._hparam_types[key]
        if default is not None:
            if is_list != isinstance(default, list):
                raise ValueError(f"Hparam '{key}' is incompatible with default={default}")
            for item in default if is_list else [default]:
                self._cast(key, kind, item)
        return getattr(self, key)

    def values(self):
        return {name: getattr(self, name) for name in self._hparam_types}

    def override_from_dict(self, values_dict):
        for name, value in values_dict.items():
            self.set_hparam(name, value)
        return self

    set_from_map = override_from_dict

    def parse(self, values):
        import re

        clause = re.compile(
            r"([a-zA-Z][\w.]*)(?:\[\s*(\d+)\s*\])?\s*=\s*(?:\[([^\]]*)\]|([^,\[]*))(?:$|,\s*)"
        )
        found, position = {}, 0
        while position < len(values):
            match = clause.match(values, position)
            if not match:
                raise ValueError("Malformed hyperparameter value: " + values[position:])
            name, index, items, single = match.groups()
            if name not in self._hparam_types:
                raise ValueError("Unknown hyperparameter type for " + name)
            by_index = found.setdefault(name, {}) if index else None
            is_open = isinstance(by_index, dict) and int(index) not in by_index
            if name in found and not is_open:
                raise ValueError(f"Multiple assignments to variable '{name}' in {values}")
            if index and items is not None:
                raise ValueError("Assignment of a list to a list index.")
            if index:  # Only a hyperparameter that is a dictionary takes the result.
                by_index[int(index)] = self._read(name, single)  # type: ignore[index]
            elif items is None:
                found[name] = self._read(name, single)
            else:
                found[name] = [self._read(name, i) for i in re.split("[ ,]", items) if i]
            position = match.end()
        return self.override_from_dict(found)

    def parse_json(self, values_json):
        import json

        return self.override_from_dict(json.loads(values_json))

    def to_json(self, indent=None, separators=None, sort_keys=False):
        import json

        return json.dumps(self.values(), indent=indent, separators=separators, sort_keys=sort_keys)

    def get_model_structure(self):
        return self._model_structure

    def set_model_structure(self, model_structure):
        self._model_structure = model_structure

    def __contains__(self, key):
        return key in self._hparam_types

    def __str__(self):
        return ",".join(f"{name}={value}" for name, value in self.values().items())

    def __repr__(self):
        return f"HParams({sorted(self.values().items())})"

    def _read(self, name, text):
        kind = self._hparam_types[name][0]
        try:
            if kind is bool:
                words = {"true": True, "True": True, "false": False, "False": False}
                return words[text] if text in words else bool(int(text))
            return kind(text)
        except ValueError:
            raise ValueError(f"Could not parse hparam '{name}' with value '{text}'") from None

    @staticmethod
    def _cast(name, kind, value):
        import numbers

        if kind is type(None) or type(value) is kind:
            return value
        families = [(str, bytes), bool, numbers.Integral, numbers.Number]
        family = next((each for each in families if issubclass(kind, each)), object)  # type: ignore[arg-type]
        if not isinstance(value, family) or (kind is bool) != isinstance(value, bool):  # type: ignore[arg-type]
            raise ValueError(f"Could not cast hparam '{name}' of type '{kind}' from {value!r}")
        return kind(value)
