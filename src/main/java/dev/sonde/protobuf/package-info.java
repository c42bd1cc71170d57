/** The wire format of Protocol Buffers, as much of it as pprof and OTLP need. */
@NullMarked
package dev.sonde.protobuf;

import org.jspecify.annotations.NullMarked;
