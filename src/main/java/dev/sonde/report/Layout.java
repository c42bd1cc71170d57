package dev.sonde.report;

import java.util.ArrayList;
import java.util.List;

/** Fits text to a number of columns. */
final class Layout {
    private static final String DOTS = "...";

    private static final int MAX_WRAPPED_LINES = 20;

    private Layout() {}

    static String clipped(String text, int width) {
        return text.length() <= width ? text : text.substring(0, Math.max(0, width - DOTS.length())) + DOTS;
    }

    /** Its packages shrink to their initials, from the left; then they go, and at last the middle of the rest. */
    static String shortName(String name, int width) {
        String[] parts = name.split("\\.", -1);
        int length = name.length();
        for (int i = 0; i < parts.length - 2 && length > width; i++) {
            length -= Math.max(0, parts[i].length() - 1);
            parts[i] = parts[i].substring(0, Math.min(1, parts[i].length()));
        }
        String text = String.join(".", parts);
        if (text.length() > width && parts.length > 2) {
            text = parts[parts.length - 2] + '.' + parts[parts.length - 1];
        }
        int end = width / 2;
        return text.length() <= width ? text : clipped(text, width - end) + text.substring(text.length() - end);
    }

    /** Such as {@code Orders.total}. */
    static String withoutPackage(String method) {
        return method.substring(method.lastIndexOf('.', method.lastIndexOf('.') - 1) + 1);
    }

    /** Breaks between words where it can. Lines after the first are indented by four. */
    static List<String> wrapped(String text, int width) {
        String indent = "    ";
        List<String> lines = new ArrayList<>();
        String rest = clipped(text, MAX_WRAPPED_LINES * width);
        while (rest.length() > width) {
            int space = rest.lastIndexOf(' ', width);
            int end = space > indent.length() ? space : width;
            lines.add(rest.substring(0, end));
            rest = indent + rest.substring(end).stripLeading();
        }
        lines.add(rest);
        return lines;
    }
}
