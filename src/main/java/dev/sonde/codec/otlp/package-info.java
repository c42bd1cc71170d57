/** Pushes profiles to a collector by OTLP over HTTP, in the schema of opentelemetry-proto 1.11.0. */
@NullMarked
package dev.sonde.codec.otlp;

import org.jspecify.annotations.NullMarked;
