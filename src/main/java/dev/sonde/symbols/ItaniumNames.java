package dev.sonde.symbols;

import java.util.ArrayList;
import java.util.List;

/** Reads the names and types of the Itanium C++ ABI. */
final class ItaniumNames extends Demangler.Cursor {
    /** Compilers differ on what they number, so a stray substitution is an error only if it would be shown. */
    private static final String UNKNOWN = "\0";

    private static final String BUILTINS = " v=void w=wchar_t b=bool c=char a=signed~char h=unsigned~char s=short"
            + " t=unsigned~short i=int j=unsigned~int l=long m=unsigned~long x=long~long y=unsigned~long~long"
            + " n=__int128 o=unsigned~__int128 f=float d=double e=long~double g=__float128 z=... Dd=decimal64"
            + " De=decimal128 Df=decimal32 Dh=half Di=char32_t Ds=char16_t Du=char8_t Da=auto Dc=decltype(auto)"
            + " Dn=decltype(nullptr) ";
    private static final String ABBREVIATIONS =
            " a=allocator b=basic_string s=basic_string i=basic_istream o=basic_ostream d=basic_iostream ";

    private final List<String> substitutions = new ArrayList<>();
    private final ItaniumArguments arguments;

    private ItaniumNames(String symbol, boolean oldScopes) {
        super(symbol);
        arguments = new ItaniumArguments(this, oldScopes);
    }

    /** Stops after the name: the parameters and any suffix are never read. */
    static String read(String symbol) {
        String name;
        try {
            name = new ItaniumNames(symbol, false).entity();
        } catch (Demangler.Unreadable e) {
            name = new ItaniumNames(symbol, true).entity();
        }
        require(!name.contains(UNKNOWN) && name.length() <= MAX_NAME);
        return name;
    }

    /** Finds a code in a table of {@code code=value} words, in which a tilde stands for a space. */
    String lookUp(String table, String code) {
        int found = table.indexOf(String.join(code, " ", "="));
        require(found >= 0 && code.indexOf(' ') < 0);
        int start = found + code.length() + 2;
        return table.substring(start, table.indexOf(' ', start)).replace('~', ' ');
    }

    /** An entity inside another name, with its signature and the closing E. */
    String enclosedEntity() {
        String name = entity();
        typesToEnd();
        return name;
    }

    private String entity() {
        enter();
        String name = sees("TG") ? special() : name();
        leave();
        return name;
    }

    private String special() {
        return switch (take(2)) {
            case "Th" -> thunk("non-virtual thunk to ", 1);
            case "Tv" -> thunk("virtual thunk to ", 2);
            case "Tc" -> {
                offsets(next() == 'v' ? 2 : 1);
                yield thunk("covariant return thunk to ", next() == 'v' ? 2 : 1);
            }
            case "TH" -> join("TLS init function for ", name());
            case "TW" -> join("TLS wrapper function for ", name());
            case "TV" -> join("vtable for ", type());
            case "TI" -> join("typeinfo for ", type());
            case "GT" -> join(next() == 'n' ? "non-" : "", "transaction clone for ", entity());
            default -> throw new Demangler.Unreadable();
        };
    }

    private String thunk(String kind, int offsets) {
        offsets(offsets);
        return join(kind, entity());
    }

    private void offsets(int count) {
        for (int i = 0; i < count; i++) {
            eat("n");
            decimal();
            expect("_");
        }
    }

    String name() {
        enter();
        String name = eat("N") ? nested() : eat("Z") ? local() : unscoped();
        leave();
        return name;
    }

    private String unscoped() {
        boolean known = sees("S") && peek(1) != 't';
        String name = known ? substitution() : eat("St") ? join("std::", unqualified("")) : unqualified("");
        if (!known && sees("I")) {
            substitutions.add(name);
        }
        arguments.skipAny();
        return name;
    }

    private String nested() {
        while (sees("rVKROH")) {
            next();
        }
        String name = "";
        if (sees("S")) {
            name = eat("St") ? "std" : substitution();
        } else if (sees("T") || (sees("D") && peek(1) != 'C')) {
            name = type();
        }
        while (!eat("E")) {
            if (sees("I")) {
                arguments.skipAny();
            } else if (eat("M")) {
                continue;
            } else {
                name = name.isEmpty() ? unqualified(name) : join(name, "::", unqualified(name));
            }
            if (!sees("E")) {
                substitutions.add(name);
            }
        }
        require(!name.isEmpty());
        return name;
    }

    private String local() {
        String function = enclosedEntity();
        if (sees("d") && !Character.isLetter(peek(1))) {
            next();
            function = join(function, "::", numbered("{default arg#"));
        }
        String name = join(function, "::", eat("s") ? "string literal" : name());
        if (eat("__")) {
            until('_');
        } else if (sees("_") && Character.isDigit(peek(1))) {
            take(2);
        }
        return name;
    }

    private String unqualified(String scope) {
        while (eat("W")) {
            eat("P");
            substitutions.add(identifier());
        }
        eat("F");
        eat("L");
        String name;
        if (seesDigit()) {
            name = identifier();
        } else if (sees("CD")) {
            name = structor(scope);
        } else if (eat("Ut")) {
            name = numbered("{unnamed type#");
        } else if (eat("Ul")) {
            typesToEnd();
            name = numbered("{lambda#");
        } else {
            name = operator();
        }
        while (eat("B")) {
            identifier();
        }
        return name;
    }

    private String structor(String scope) {
        boolean destructor = next() == 'D';
        boolean inherited = eat("I");
        require(Character.isDigit(next()) && !scope.isEmpty());
        if (inherited) {
            type();
        }
        return join(destructor ? "~" : "", scope.substring(scope.lastIndexOf(':') + 1));
    }

    String operator() {
        String code = take(2);
        return switch (code) {
            case "cv" -> join("operator ", type());
            case "li" -> join("operator\"\" ", identifier());
            case "co" -> "operator~";
            default -> join("operator", lookUp(ItaniumArguments.OPERATORS, code));
        };
    }

    String identifier() {
        String name = take(decimal());
        require(!name.isEmpty());
        return name.startsWith("_GLOBAL__N") ? "(anonymous namespace)" : name;
    }

    private String numbered(String opening) {
        int number = seesDigit() ? decimal() + 2 : 1;
        expect("_");
        return join(opening, Integer.toString(number), "}");
    }

    private String substitution() {
        expect("S");
        if (Character.isLowerCase(peek(0))) {
            return join("std::", lookUp(ABBREVIATIONS, take(1)));
        }
        int index = sees("_") ? -1 : 0;
        while (!eat("_")) {
            int digit = Character.digit(next(), 36);
            require(digit >= 0 && index < 1_000_000);
            index = index * 36 + digit;
        }
        return index + 1 < substitutions.size() ? substitutions.get(index + 1) : UNKNOWN;
    }

    /** Only a conversion operator shows a type. There a template parameter is {@code T}, whatever it stands for. */
    String type() {
        if (Character.isLowerCase(peek(0)) && !sees("ru")) {
            return lookUp(BUILTINS, take(1));
        }
        if (sees("D") && "defhisuacn".indexOf(peek(1)) >= 0) {
            return lookUp(BUILTINS, take(2));
        }
        if (eat("DF")) {
            String type = join("_Float", Integer.toString(decimal()));
            next();
            return type;
        }
        enter();
        boolean known = sees("S") && peek(1) != 't';
        String type = known ? substitution() : seesDigit() || sees("NZSLW") ? name() : compound();
        if (!known || arguments.skipAny()) {
            substitutions.add(type);
        }
        leave();
        return type;
    }

    private String compound() {
        char kind = next();
        return switch (kind) {
            case 'P' -> declarator(type(), "*");
            case 'R' -> declarator(type(), "&");
            case 'O' -> declarator(type(), "&&");
            case 'C' -> join(type(), " _Complex");
            case 'G' -> join(type(), " _Imaginary");
            case 'r', 'V', 'K' -> qualified(kind);
            case 'F' -> function();
            case 'A' -> join(dimensioned(), " []");
            case 'M' -> {
                String owner = type();
                yield declarator(type(), join(" ", owner, "::*"));
            }
            case 'T' -> parameter();
            case 'u', 'U' -> {
                String vendors = identifier();
                arguments.skipAny();
                yield kind == 'u' ? vendors : type();
            }
            case 'D' -> extended();
            default -> throw new Demangler.Unreadable();
        };
    }

    private String declarator(String type, String mark) {
        return type.endsWith(" ()") || type.endsWith(" []")
                ? join(type.substring(0, type.length() - 2), "(", mark.strip(), ")", type.substring(type.length() - 2))
                : join(type, mark);
    }

    /** A run of qualifiers is one substitution, and before a function it is part of that function's. */
    private String qualified(char first) {
        boolean constant = first == 'K';
        while (sees("rVK")) {
            constant |= next() == 'K';
        }
        if (sees("F") || (sees("D") && "oOwx".indexOf(peek(1)) >= 0)) {
            return compound();
        }
        return join(type(), constant ? " const" : "");
    }

    private String function() {
        eat("Y");
        String result = type();
        typesToEnd();
        return join(result, " ()");
    }

    private void typesToEnd() {
        while (!eat("E") && !eat("RE") && !eat("OE")) {
            arguments.skipOne();
        }
    }

    private String dimensioned() {
        if (seesDigit()) {
            until('_');
        } else if (!eat("_")) {
            arguments.expression();
            expect("_");
        }
        return type();
    }

    private String parameter() {
        if (sees("sue")) {
            next();
            return name();
        }
        parameterNumber();
        if (sees("I")) {
            substitutions.add("T");
            arguments.skipAny();
        }
        return "T";
    }

    void parameterNumber() {
        if (eat("L")) {
            until('_');
        }
        numbered("");
    }

    private String extended() {
        char kind = next();
        switch (kind) {
            case 'p' -> {
                return join(type(), "...");
            }
            case 'v' -> {
                return join(dimensioned(), " __vector");
            }
            case 't', 'T' -> {
                arguments.expressionsToEnd();
                return "decltype";
            }
            case 'O' -> arguments.expressionsToEnd();
            case 'w' -> typesToEnd();
            default -> require(kind == 'o' || kind == 'x');
        }
        eat("Dx");
        expect("F");
        return function();
    }
}
