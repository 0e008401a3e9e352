"""Runs SQL on Spark with Delta: one JSON statement a line in, one JSON answer a line out."""

import json
import os
import sys
from pathlib import Path

from pyspark.sql import SparkSession


def main() -> None:
    jars = Path(os.environ["POLDER_SPARK_JARS"]).glob("*.jar")
    spark = (
        SparkSession.builder.master("local[2]")
        .config("spark.driver.extraClassPath", os.pathsep.join(map(str, jars)))
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", "false")
        .config("spark.ui.showConsoleProgress", "false")
        .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
        .config(
            "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog"
        )
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.sql.shuffle.partitions", "2")
        .config("spark.databricks.delta.snapshotPartitions", "1")
        .getOrCreate()
    )
    for line in sys.stdin:
        answer: dict[str, object]
        try:
            rows = spark.sql(json.loads(line)).collect()
            answer = {"rows": [row.asDict(recursive=True) for row in rows]}
        except Exception as error:  # noqa: BLE001 - Spark raises Py4J errors and its own alike.
            answer = {"error": str(error)}
        print("ANSWER", json.dumps(answer, default=str), flush=True)


if __name__ == "__main__":
    main()
