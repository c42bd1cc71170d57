package dev.sonde.benchmark;

import java.util.List;

/** Something to measure for both profilers. */
interface Figure {
    List<Row> measure(Lab lab);
}
