package dev.sonde.codec.collapsed;

import dev.sonde.model.ClassNames;
import dev.sonde.model.Frame;
import dev.sonde.sample.CallFrame.Kind;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes frames of the names in collapsed text, as Sonde, async-profiler and the stackcollapse scripts write them. */
final class CollapsedNames {
    private static final Pattern SUFFIX = Pattern.compile("(.+)_\\[([01ijkw])]");

    /** A class, a method, and perhaps a descriptor, whose semicolons have been replaced, and a line. */
    private static final Pattern JAVA_METHOD = Pattern.compile("([^\\[(:/][^\\[(:]*)(:?\\.|:::?)"
            + "(<init>|<clinit>|\\p{javaJavaIdentifierStart}[^.(:/]*)(\\([^ ()]*\\)[^ :]+)?(?::(\\d{1,9}))?");

    private static final Pattern INTERNAL_NAME = Pattern.compile("[\\p{javaJavaIdentifierPart}/.+-]+");

    /** A group that may give back what it took costs a frame of the stack each time round. */
    private static final Pattern LIBRARY = Pattern.compile(".*\\.so(?:\\.\\d++)*+(\\+0x\\p{XDigit}+)?");

    private static final Pattern TYPE = Pattern.compile(".*\\[]|(.*[./])?\\p{Lu}[^./: ]*");

    /** A perf map agent's {@code Lcom/a/B;::m}, also after a script has replaced its semicolon. */
    private static final Pattern SIGNATURE =
            Pattern.compile("(?<![^;])L([\\p{javaJavaIdentifierPart}/.+]++)(?:;::|;\\.|:::|:\\.)(?=[^;])");

    /** The JDK's own perf map: a result, a method and its parameters. */
    private static final Pattern DECLARATION =
            Pattern.compile("[\\w.$\\[\\]]++ ([\\w$/]++(?:\\.[\\w$/<>]++)++)\\([\\w.$\\[\\], ]*+\\)");

    private CollapsedNames() {}

    /** A line in which no semicolon ends a class's name. */
    static String withoutSignatures(String line) {
        return line.contains(";::") || line.contains(";.") || line.contains(":::") || line.contains(":.")
                ? SIGNATURE.matcher(line).replaceAll("$1:::")
                : line;
    }

    static Frame frame(String written) {
        Matcher suffixed = SUFFIX.matcher(written);
        String name = suffixed.matches() ? suffixed.group(1) : written;
        Kind said = switch (name.length() == written.length() ? "" : suffixed.group(2)) {
            case "0" -> Kind.INTERPRETED;
            case "i" -> Kind.INLINED;
            case "k", "w" -> Kind.KERNEL;
            default -> Kind.COMPILED;
        };
        if (name.startsWith("[") && name.endsWith("]")) {
            return Frame.function(name, Kind.STUB);
        }
        Matcher declared = DECLARATION.matcher(name);
        Matcher java = JAVA_METHOD.matcher(declared.matches() ? declared.group(1) : name);
        // C++ has two colons too, but no slashes.
        if (said == Kind.KERNEL
                || !java.matches()
                || LIBRARY.matcher(name).matches()
                || (java.group(1).contains("/")
                        && !INTERNAL_NAME.matcher(java.group(1)).matches())
                || (java.group(2).equals("::") && !java.group(1).contains("/"))) {
            return Frame.function(name, said == Kind.KERNEL ? said : Kind.NATIVE);
        }
        return Frame.method(
                ClassNames.readable(java.group(1)),
                java.group(3),
                java.group(4) == null ? "" : java.group(4).replace('|', ';'),
                java.group(5) == null ? Frame.NO_LINE : Integer.parseInt(java.group(5)),
                said);
    }

    /** The innermost frame of an allocation or a lock wait. There, async-profiler's suffix says how it was allocated. */
    static Frame innermostOfEvent(String written) {
        Matcher suffixed = SUFFIX.matcher(written);
        String name = suffixed.matches() ? suffixed.group(1) : written;
        return TYPE.matcher(name).matches() ? Frame.function(name.replace('/', '.'), Kind.TYPE) : frame(written);
    }
}
