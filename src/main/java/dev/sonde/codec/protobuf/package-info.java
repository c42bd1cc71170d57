/** The wire format of Protocol Buffers, as much of it as pprof and OTLP need. It is written by hand, to stream in bounded memory. */
@NullMarked
package dev.sonde.codec.protobuf;

import org.jspecify.annotations.NullMarked;
