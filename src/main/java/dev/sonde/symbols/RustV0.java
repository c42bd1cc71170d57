package dev.sonde.symbols;

/** Reads Rust's v0 symbols. */
final class RustV0 extends Demangler.Cursor {
    private static final String BASE_62 = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

    /** Indexed by letter. */
    private static final String[] BASIC_TYPES =
            "i8,bool,char,f64,str,f32,,u8,isize,usize,,i32,u32,i128,u128,_,,,i16,u16,(),...,,i64,u64,!".split(",", -1);

    /** Above zero inside what is not shown, where back references need not be followed. */
    private int hidden;

    RustV0(String symbol) {
        super(symbol);
    }

    /** Stops after the path: the instantiating crate and any suffix are never read. */
    String read() {
        require(sees("CNMXYI"));
        String name = item();
        require(!name.isEmpty() && name.length() <= MAX_NAME);
        return name;
    }

    /** A path or a type. Their tags do not overlap. */
    private String item() {
        enter();
        char tag = next();
        String item = switch (tag) {
            case 'C' -> named();
            case 'N' -> nested();
            case 'M', 'X', 'Y' -> implementation(tag);
            case 'I' -> generic();
            case 'B' -> backReference(false);
            case 'A' -> join("[", item(), "; ", constant(), "]");
            case 'S' -> join("[", item(), "]");
            case 'T' -> join("(", list(",)"));
            case 'R', 'Q' -> {
                optional("L");
                yield join(tag == 'R' ? "&" : "&mut ", item());
            }
            case 'P' -> join("*const ", item());
            case 'O' -> join("*mut ", item());
            case 'F' -> function();
            case 'D' -> traitObject();
            default -> {
                require(tag >= 'a' && tag <= 'z' && !BASIC_TYPES[tag - 'a'].isEmpty());
                yield BASIC_TYPES[tag - 'a'];
            }
        };
        leave();
        return item;
    }

    private String nested() {
        char namespace = next();
        String parent = item();
        String number = Long.toUnsignedString(optional("s"));
        String name = identifier();
        if (Character.isLowerCase(namespace)) {
            return name.isEmpty() ? parent : join(parent, "::", name);
        }
        String kind = namespace == 'C' ? "closure" : namespace == 'S' ? "shim" : String.valueOf(namespace);
        return join(parent, "::{", kind, name.isEmpty() ? "" : ":", name, "#", number, "}");
    }

    private String implementation(char tag) {
        if (tag != 'Y') {
            optional("s");
            hidden++;
            item();
            hidden--;
        }
        return tag == 'M' ? join("<", item(), ">") : join("<", item(), " as ", item(), ">");
    }

    private String generic() {
        String path = item();
        while (!eat("E")) {
            skipArgument();
        }
        return path;
    }

    private void skipArgument() {
        hidden++;
        if (eat("K")) {
            constant();
        } else if (optional("L") == 0) {
            item();
        }
        hidden--;
    }

    private String backReference(boolean constant) {
        int origin = at - 1;
        long offset = base62();
        require(offset >= 0 && offset < origin - 2);
        if (hidden > 0) {
            return "";
        }
        int resume = at;
        at = 2 + (int) offset;
        String target = constant ? constant() : item();
        at = resume;
        return target;
    }

    private String list(String closingOfOne) {
        String list = "";
        int count = 0;
        while (!eat("E")) {
            list = hidden > 0 ? item() : join(list, count++ == 0 ? "" : ", ", item());
        }
        return join(list, count == 1 ? closingOfOne : ")");
    }

    private String function() {
        optional("G");
        String safety = eat("U") ? "unsafe " : "";
        String abi = eat("K") ? join("extern \"", eat("C") ? "C" : identifier().replace('_', '-'), "\" ") : "";
        return join(safety, abi, "fn(", list(")"), eat("u") ? "" : join(" -> ", item()));
    }

    private String traitObject() {
        optional("G");
        String traits = "";
        while (!eat("E")) {
            traits = join(traits, traits.isEmpty() ? "dyn " : " + ", item());
            while (eat("p")) {
                identifier();
                skipArgument();
            }
        }
        optional("L");
        return traits;
    }

    /** Only an array's length is ever shown. The structured constants of unstable Rust are not understood. */
    private String constant() {
        enter();
        String value = eat("B") ? backReference(true) : eat("p") ? "_" : number();
        leave();
        return value;
    }

    private String number() {
        require(Character.isLowerCase(next()));
        eat("n");
        long value = 0;
        while (!eat("_")) {
            require(sees("0123456789abcdef"));
            value = value << 4 | Character.digit(next(), 16);
        }
        return Long.toUnsignedString(value);
    }

    private String named() {
        optional("s");
        return identifier();
    }

    private String identifier() {
        boolean encoded = eat("u");
        int length = eat("0") ? 0 : decimal();
        eat("_");
        String name = take(length);
        return encoded && hidden == 0 ? punycode(name) : name;
    }

    private long optional(String tag) {
        return eat(tag) ? base62() + 1 : 0;
    }

    private long base62() {
        long value = sees("_") ? -1 : 0;
        while (!eat("_")) {
            require(sees(BASE_62));
            value = value * 62 + BASE_62.indexOf(next());
        }
        return value + 1;
    }

    /** RFC 3492, with an underscore for the delimiter. */
    private String punycode(String encoded) {
        int from = encoded.lastIndexOf('_') + 1;
        StringBuilder name = new StringBuilder(encoded.substring(0, Math.max(0, from - 1)));
        long codePoint = 128;
        long place = 0;
        long bias = 72;
        for (int damping = 700; from < encoded.length(); damping = 2) {
            long delta = 0;
            for (long k = 36, weight = 1; weight > 0; k += 36) {
                require(from < encoded.length() && weight < Integer.MAX_VALUE);
                int digit = "abcdefghijklmnopqrstuvwxyz0123456789".indexOf(encoded.charAt(from++));
                require(digit >= 0);
                delta += digit * weight;
                long threshold = Math.clamp(k - bias, 1, 26);
                weight *= digit < threshold ? 0 : 36 - threshold;
            }
            spend(name.length());
            int places = name.codePointCount(0, name.length()) + 1;
            codePoint += (place + delta) / places;
            place = (place + delta) % places;
            require(codePoint < 0xd800 || (codePoint > 0xdfff && codePoint <= Character.MAX_CODE_POINT));
            name.insert(name.offsetByCodePoints(0, (int) place++), Character.toChars((int) codePoint));
            delta /= damping;
            delta += delta / places;
            for (bias = 0; delta > 455; bias += 36) {
                delta /= 35;
            }
            bias += 36 * delta / (delta + 38);
        }
        return name.toString();
    }
}
