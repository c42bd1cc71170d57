package dev.sonde.codec.pprof;

import dev.sonde.sample.CallFrame.Kind;
import java.util.Locale;

/** The field numbers of {@code profile.proto}, and the names that Sonde adds. Saved files hold these names. */
final class Schema {
    static final int SAMPLE_TYPE = 1;
    static final int SAMPLE = 2;
    static final int MAPPING = 3;
    static final int LOCATION = 4;
    static final int FUNCTION = 5;
    static final int STRING = 6;
    static final int TIME = 9;
    static final int DURATION = 10;
    static final int PERIOD_TYPE = 11;
    static final int PERIOD = 12;
    static final int COMMENT = 13;
    static final int DEFAULT_TYPE = 14;

    /** Of a mapping, a location or a function. */
    static final int ID = 1;

    static final int TYPE_NAME = 1;
    static final int TYPE_UNIT = 2;

    static final int SAMPLE_LOCATIONS = 1;
    static final int SAMPLE_VALUES = 2;
    static final int SAMPLE_LABEL = 3;

    static final int LABEL_KEY = 1;
    static final int LABEL_TEXT = 2;
    static final int LABEL_NUMBER = 3;

    static final int MAPPING_FILE = 5;
    static final int MAPPING_HAS_FUNCTIONS = 7;
    static final int MAPPING_HAS_INLINE_FRAMES = 10;

    static final int LOCATION_MAPPING = 2;
    static final int LOCATION_ADDRESS = 3;
    static final int LOCATION_LINE = 4;

    static final int LINE_FUNCTION = 1;
    static final int LINE_NUMBER = 2;

    static final int FUNCTION_NAME = 2;
    static final int FUNCTION_SYSTEM_NAME = 3;
    static final int FUNCTION_FILE = 4;

    /** Stands for the dot between class and method in a system name, which so tells where both end. */
    static final char CLASS_END = '#';

    private Schema() {}

    /** The mapping that stands for a kind of frame. pprof looks for no file whose name is in brackets. */
    static String mapping(Kind kind) {
        return kind == Kind.COMPILED ? "java" : '[' + kind.name().toLowerCase(Locale.ROOT) + ']';
    }
}
