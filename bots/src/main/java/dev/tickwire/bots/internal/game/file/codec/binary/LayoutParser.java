package dev.tickwire.bots.internal.game.file.codec.binary;

import dev.tickwire.bots.internal.game.file.codec.Output;
import dev.tickwire.bots.internal.game.file.codec.Values;
import dev.tickwire.common.Text;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a layout such as {@code u8=4, tick u32, players u8*(id u16, x i16/100)}. */
final class LayoutParser {
    private static final Pattern TOKEN = Pattern.compile("\"[^\"]*+\"|'[^']*+'|[\\p{L}\\p{N}_.+-]++|[^\\s\\h]");
    private static final Pattern NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_-]*+");
    private static final Pattern INTEGER =
            Pattern.compile("([+-]?)(?:0[xX](\\p{XDigit}{1,16})|0[bB]([01]{1,64})|(\\d{1,20}))");
    private static final List<String> TYPES =
            Stream.of(Scalar.Kind.values()).map(Scalar.Kind::toString).toList();
    private static final int MAX_NESTING = 16;

    private final List<String> tokens;
    private final boolean bigEndian;

    /** The fields so far of each list that is open, the innermost first. */
    private final Deque<List<Field>> scopes = new ArrayDeque<>();

    private int next;
    private int flagSlots;
    private @Nullable String listToTheEnd;

    LayoutParser(String text, boolean bigEndian) {
        this.tokens = TOKEN.matcher(text).results().map(token -> token.group()).toList();
        this.bigEndian = bigEndian;
    }

    Fields message() {
        Fields fields = fields();
        if (next < tokens.size()) {
            throw expected("a comma");
        }
        return fields;
    }

    int flagSlots() {
        return flagSlots;
    }

    private Fields fields() {
        if (scopes.size() > MAX_NESTING) {
            throw new IllegalArgumentException("lists are nested over " + MAX_NESTING + " deep");
        }
        List<Field> fields = new ArrayList<>();
        scopes.push(fields);
        do {
            Field field = field();
            if (scopes.size() == 1 && field.name.equals(BinaryCodec.TYPE)) {
                throw new IllegalArgumentException(
                        "'type' is the layout's name; rename the field, or write a constant such as u8=1");
            } else if (!field.isConstant() && fields.stream().anyMatch(other -> other.name.equals(field.name))) {
                throw new IllegalArgumentException("the field '" + field.name + "' is there twice; rename one");
            }
            fields.add(field);
        } while (accept(",") && next < tokens.size() && !peek(0).equals(")"));
        scopes.pop();
        return new Fields(fields, scopes.isEmpty());
    }

    private Field field() {
        if (listToTheEnd != null) {
            throw new IllegalArgumentException("the list '" + listToTheEnd
                    + "' runs to the message's end, so nothing can follow it; give it a count, or 'until'");
        }
        Field field = new Field();
        if (peek(1).equals("=") || peek(1).equals("/")) {
            field.constant = constant();
        } else {
            field.name = name().intern();
            if (TYPES.contains(field.name) && !TYPES.contains(peek(0)) && !peek(0).equals("*")) {
                throw new IllegalArgumentException("'" + field.name + "' is a type; write the field's name before it");
            }
            field.type = peek(0).equals("*") ? null : type();
            if (accept("*")) {
                list(field);
            }
        }
        if (accept("if")) {
            condition(field);
        }
        return field;
    }

    private void list(Field field) {
        if (field.type != null && !field.type.isPlainInteger()) {
            throw new IllegalArgumentException("the count of '" + field.name + "' must be an integer, such as u8");
        }
        expect("(");
        field.items = fields();
        expect(")");
        if (field.type == null && accept("until")) {
            field.constant = constant();
        } else if (field.type == null) {
            listToTheEnd = field.name;
        }
    }

    private void condition(Field field) {
        String name = name();
        List<Field> earlier = scopes.stream()
                .flatMap(List::stream)
                .filter(each -> each.items == null && each.type != null && each.type.isPlainInteger())
                .toList();
        Field flags = earlier.stream()
                .filter(each -> each.name.equals(name))
                .findFirst()
                .orElseThrow(() -> Values.unknown(
                        "earlier integer field",
                        name,
                        earlier.stream().map(each -> each.name).toList()));
        if (flags.flagSlot == Field.NONE) {
            flags.flagSlot = flagSlots++;
        }
        expect("&");
        field.conditionSlot = flags.flagSlot;
        field.mask = integer().longValue();
    }

    private byte[] constant() {
        Scalar type = type();
        expect("=");
        Object value;
        if (type.isPlainInteger()) {
            BigInteger number = integer();
            if (number.bitLength() > type.bits() - (number.signum() < 0 ? 1 : 0)) {
                throw new IllegalArgumentException(number + " does not fit in " + type.kind());
            }
            value = number;
        } else if (peek(0).matches("[\"'].+|[\\p{L}\\p{N}_.+-]+")) {
            value = tokens.get(next++).replaceFirst("^[\"'](.*).$", "$1");
        } else {
            throw expected("a value");
        }
        ByteBuf bytes = Output.start();
        type.write(value, type.kind().toString(), bytes);
        return ByteBufUtil.getBytes(bytes);
    }

    private Scalar type() {
        if (!NAME.matcher(peek(0)).matches()) {
            throw expected("a type such as u8 or f32");
        } else if (!TYPES.contains(peek(0))) {
            throw Values.unknown("type", peek(0), TYPES);
        }
        Scalar.Kind kind = Scalar.Kind.valueOf(tokens.get(next++).toUpperCase(Locale.ROOT));
        if (!accept("/")) {
            return new Scalar(kind, bigEndian, 1);
        } else if (!kind.isInteger()) {
            throw new IllegalArgumentException("only an integer type takes '/', and " + kind + " is not one");
        } else if (!peek(0).matches("\\d{1,18}(\\.\\d{1,18})?") || Double.parseDouble(peek(0)) == 0) {
            throw expected("a number above 0");
        }
        return new Scalar(kind, bigEndian, Double.parseDouble(tokens.get(next++)));
    }

    private BigInteger integer() {
        Matcher number = INTEGER.matcher(peek(0));
        if (!number.matches()) {
            throw expected("a whole number");
        }
        next++;
        int group = number.group(2) != null ? 2 : number.group(3) != null ? 3 : 4;
        return new BigInteger(number.group(1) + number.group(group), group == 2 ? 16 : group == 3 ? 2 : 10);
    }

    private String name() {
        if (!NAME.matcher(peek(0)).matches()) {
            throw expected("a field's name");
        }
        return tokens.get(next++);
    }

    private String peek(int ahead) {
        return next + ahead < tokens.size() ? tokens.get(next + ahead) : "";
    }

    private boolean accept(String token) {
        boolean found = peek(0).equals(token);
        next += found ? 1 : 0;
        return found;
    }

    private void expect(String token) {
        if (!accept(token)) {
            throw expected("'" + token + "'");
        }
    }

    private IllegalArgumentException expected(String what) {
        return new IllegalArgumentException("expected " + what
                + (next == 0 ? "" : " after " + Text.quoted(tokens.get(next - 1))) + ", but found "
                + (next < tokens.size() ? Text.quoted(peek(0)) : "the layout's end"));
    }
}
