"""The requests for one operation: its example, that example's extremes, and generated ones."""

import contextlib
import os
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import SkipTest

import hypothesis
import schemathesis
import yaml
from hypothesis.errors import Unsatisfiable
from schemathesis import APIOperation, GenerationMode

from conformance import extremes
from conformance.pins import pinned
from conformance.world import World

Operation = APIOperation[Any, Any, Any, Any]
Case = schemathesis.Case[Operation]

EXAMPLES = yaml.safe_load(Path(__file__).with_name("examples.yml").read_text())
SEED = int(os.environ.get("CONFORMANCE_SEED", "1"))
# For each operation, this many that fit its schema and half as many that do not.
GENERATED = int(os.environ.get("CONFORMANCE_CASES", "20"))
# What a write may use up, so that the next one gets its own.
PERISHABLE = {
    *["plans", "approved_plan", "interventions", "approved_intervention", "requests", "holds"],
    *["proposals", "people", "groups", "grants", "tokens", "channels", "inbox"],
}


def name_of(operation: Operation) -> str:
    return f"{operation.method.upper()} {operation.path.removeprefix('/api/v1')}"


class Cases:
    def __init__(self, operation: Operation, world: World) -> None:
        self.operation, self.world = operation, world
        self.example = EXAMPLES.get(name_of(operation), {})
        self.chance = random.Random(f"{SEED} {name_of(operation)}")
        self.path = {}
        if "{id}" in operation.path:
            about = self.example.get("about", operation.path.split("/{id}")[0].split("/")[-1])
            is_spent = operation.method.upper() != "GET" and about in PERISHABLE
            self.path = {"id": world.renew(about) if is_spent else world[about]}

    def __iter__(self) -> Iterator[Case]:
        query, body = self.example.get("query", {}), self.example.get("body")
        # First, as the example may use up its subject.
        for form in [] if body is None else [body, *self.example.get("also", [])]:
            yield from (self._case(query, it) for it in extremes.of_body(form))
        yield self.plain()
        for parameter in self.operation.definition.raw.get("parameters", []):
            if parameter["in"] == "query":
                for value in extremes.of_parameter(parameter["name"], parameter["schema"]):
                    yield self._case({**query, parameter["name"]: value}, body)
        if self.path:
            yield self._case(query, body, {"id": extremes.NO_ID})
        if self.operation.query or self.operation.body:
            yield from map(self._grounded, self._generated(GenerationMode.POSITIVE, GENERATED))
            yield from map(self._grounded, self._generated(GenerationMode.NEGATIVE, GENERATED // 2))
        # Later operations count on the settings of the example.
        if self.operation.method.upper() == "PUT":
            yield self.plain()

    def plain(self) -> Case:
        return self._case(self.example.get("query", {}), self.example.get("body"))

    def _case(self, query: Any, body: Any, path: Any = None) -> Case:
        case = self.operation.Case(
            path_parameters=path or self.path,
            query=self._filled(query),
            headers=self.example.get("headers"),
        )
        if body is not None:
            case.body, case.media_type = pinned(self._filled(body), self.world), "application/json"
        return case

    def _generated(self, mode: GenerationMode, count: int) -> list[Case]:
        cases: list[Case] = []

        @hypothesis.seed(SEED)
        @hypothesis.settings(
            max_examples=count,
            phases=[hypothesis.Phase.generate],
            deadline=None,
            database=None,
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        @hypothesis.given(self.operation.as_strategy(mode, path_parameters=self.path))
        def collect(case: Case) -> None:
            cases.append(case)

        # Any text is a valid text, so some operations have no request that breaks their schema.
        excused = [Unsatisfiable, SkipTest] if mode is GenerationMode.NEGATIVE else []
        with contextlib.suppress(*excused):
            collect()
        return cases

    def _grounded(self, case: Case) -> Case:
        case.path_parameters = self.path
        case.query = self._blended(case.query, self.example.get("query"))
        case.body = pinned(self._blended(case.body, self.example.get("body")), self.world)
        return case

    def _blended(self, generated: Any, example: Any) -> Any:
        """Half of the fields get the example's value, so that ids and hashes lead somewhere."""
        if not (isinstance(generated, dict) and isinstance(example, dict)):
            return generated
        blend = dict(generated)
        for key in (key for key in generated if key in example):
            is_kept = self.chance.random() < 0.5
            own = self._blended(generated[key], example[key])
            blend[key] = own if is_kept else self._filled(example[key])
        return blend

    def _filled(self, value: Any) -> Any:
        match value:
            case dict():
                return {key: self._filled(it) for key, it in value.items()}
            case list():
                return [self._filled(it) for it in value]
            case "$hash":
                subject = self.operation.path.removeprefix("/api/v1").rsplit("/", 1)[0]
                return self.world.admin(subject.format(**self.path))["hash"]
            case "$version":
                return self.world.admin(f"{self.world.dev}/policy")["version"]
            case str() if value.startswith("$"):
                return self.world[value[1:]]
        return value
