package dev.tickwire.common.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.io.NumberInput;
import io.netty.buffer.ByteBuf;
import io.netty.util.concurrent.FastThreadLocal;
import org.jspecify.annotations.Nullable;

/**
 * Reads the compact JSON that nearly every peer writes: ASCII, with no white space and no escapes. It never throws. After
 * anything else it stops {@link #matches matching} and returns meaningless values, and Jackson must judge the text.
 */
public final class JsonScanner {
    private static final int MAX_INTEGER_DIGITS = 16;
    private static final int MAX_NUMBER_LENGTH = 32;
    private static final int MAX_DEPTH = 16;
    private static final int LONGEST_KEY = 256;

    /** The integers that a field takes. */
    public interface IntegerType {
        boolean holdsInJson(long value);
    }

    private static final FastThreadLocal<JsonScanner> OWN = new FastThreadLocal<>() {
        @Override
        protected JsonScanner initialValue() {
            return new JsonScanner();
        }
    };

    /** The keys read lately, by their hash. */
    private final @Nullable String[] keys = new String[128];

    private final char[] number = new char[MAX_NUMBER_LENGTH];
    private byte[] text = new byte[0];
    private int at;
    private int end;
    private boolean matches;

    /** How many digits followed the point of the last number. */
    private int places;

    private JsonScanner() {}

    /** Returns this thread's scanner, at the start of a copy of the payload. */
    public static JsonScanner of(ByteBuf payload) {
        return of(payload, payload.readableBytes());
    }

    public static JsonScanner of(ByteBuf payload, int length) {
        JsonScanner json = OWN.get().restart(length);
        payload.getBytes(payload.readerIndex(), json.text, 0, length);
        return json;
    }

    public static JsonScanner of(byte[] bytes, int from, int to) {
        JsonScanner json = OWN.get().restart(to - from);
        System.arraycopy(bytes, from, json.text, 0, to - from);
        return json;
    }

    /** Whether all so far was as expected. */
    public boolean matches() {
        return matches;
    }

    /** Whether the whole text has been read, and was as expected. */
    public boolean matchedAll() {
        return matches && at == end;
    }

    public void require(boolean condition) {
        matches &= condition;
    }

    public JsonScanner expect(String literal) {
        require(skip(literal));
        return this;
    }

    public JsonScanner expect(char symbol) {
        require(skip(symbol));
        return this;
    }

    public boolean skip(char symbol) {
        boolean found = text[at] == symbol;
        if (found) {
            at++;
        }
        return found;
    }

    public boolean skip(String literal) {
        boolean found = isAt(at, literal);
        if (found) {
            at += literal.length();
        }
        return found;
    }

    /** Skips a member's key, and the comma before any but the first, if they come next. */
    public boolean skipKey(String key, boolean first) {
        int start = at;
        boolean found = (first || skip(',')) && skip(key);
        at = found ? at : start;
        return found;
    }

    /** Steps to the next item of an array whose bracket has been read, or else past its end. */
    public boolean nextItem() {
        boolean first = matches && text[at - 1] == '[';
        return matches && !skip(']') && (first || expect(',').matches);
    }

    /** Returns the next key, interned, of an object whose brace has been read, or else null past its end. */
    public @Nullable String nextKey() {
        boolean first = matches && text[at - 1] == '{';
        if (!matches || skip('}')) {
            return null;
        }
        require((first || skip(',')) && skip('"'));
        int start = at;
        skipCharacters();
        require(at - start <= LONGEST_KEY);
        String key = matches ? keyFrom(start) : null;
        return expect('"').expect(':').matches ? key : null;
    }

    /** Returns a String, a Long, a Double, a Boolean or null. */
    public @Nullable Object scalar() {
        return switch (text[at]) {
            case '"' -> string();
            case 't', 'f' -> bool();
            case 'n' -> {
                expect("null");
                yield null;
            }
            default -> number();
        };
    }

    public long integer(IntegerType type) {
        boolean negative = skip('-');
        int start = at;
        long size = wholePart();
        long value = negative ? -size : size;
        require(at - start <= MAX_INTEGER_DIGITS && type.holdsInJson(value));
        return value;
    }

    public float f32() {
        int start = at;
        boolean negative = skip('-');
        long digits = significand();
        boolean plain = !skipExponent() && at - start <= Decimals.MAX_DIGITS;
        float size = plain ? Decimals.toFloat(digits, places) : Float.NaN;
        if (!Float.isNaN(size)) {
            return negative ? -size : size;
        }
        require(at - start <= MAX_NUMBER_LENGTH);
        return matches ? NumberInput.parseFloat(textFrom(start), true) : 0;
    }

    public boolean bool() {
        boolean value = skip("true");
        require(value || skip("false"));
        return value;
    }

    public String string() {
        int start = expect('"').at;
        skipCharacters();
        String value = textFrom(start);
        expect('"');
        return value;
    }

    /** Returns the text of any one value. */
    public String verbatim() {
        int start = at;
        skipValue(MAX_DEPTH);
        return textFrom(start);
    }

    private JsonScanner restart(int length) {
        if (text.length <= length) {
            text = new byte[2 * length + 1];
        }
        text[length] = 0; // matches nothing, so no scan passes it
        at = 0;
        end = length;
        matches = true;
        return this;
    }

    private Object number() {
        int start = at;
        boolean negative = skip('-');
        long digits = significand();
        boolean scaled = skipExponent();
        if (places == 0 && !scaled) {
            require(at - start <= MAX_INTEGER_DIGITS);
            return negative ? -digits : digits;
        } else if (!scaled && at - start <= Decimals.MAX_DIGITS) {
            double size = Decimals.toDouble(digits, places);
            return negative ? -size : size;
        }
        require(at - start <= MAX_NUMBER_LENGTH);
        for (int i = start; matches && i < at; i++) {
            number[i - start] = (char) text[i];
        }
        return matches ? NumberInput.parseDouble(number, 0, at - start, true) : Double.NaN;
    }

    private String keyFrom(int start) {
        int hash = 0;
        for (int i = start; i < at; i++) {
            hash = 31 * hash + text[i];
        }
        int slot = (hash ^ (hash >>> 7)) & (keys.length - 1);
        String key = keys[slot];
        if (key == null || key.length() != at - start || !isAt(start, key)) {
            key = textFrom(start).intern();
            keys[slot] = key;
        }
        return key;
    }

    private boolean isAt(int start, String literal) {
        byte[] bytes = text;
        for (int i = 0; i < literal.length(); i++) {
            if (bytes[start + i] != literal.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private void skipValue(int depthLeft) {
        if (depthLeft < 0) {
            matches = false;
        } else if (skip('[')) {
            while (nextItem()) {
                skipValue(depthLeft - 1);
            }
        } else if (skip('{')) {
            for (boolean first = true; matches && !skip('}'); first = false) {
                expect(first ? "\"" : ",\"").skipCharacters();
                expect("\":").skipValue(depthLeft - 1);
            }
        } else if (skip('"')) {
            skipCharacters();
            expect('"');
        } else if (!skip("true") && !skip("false") && !skip("null")) {
            skip('-');
            significand();
            skipExponent();
        }
    }

    /** Bytes beyond ASCII are negative. */
    private void skipCharacters() {
        while (text[at] >= ' ' && text[at] != '"' && text[at] != '\\') {
            at++;
        }
    }

    private boolean skipExponent() {
        boolean found = skip('E') || skip('e');
        if (found) {
            skip('-');
            digitsAfter(0);
        }
        return found;
    }

    /** Returns a number's digits without its point, and sets {@link #places}. */
    private long significand() {
        long digits = wholePart();
        int point = at;
        if (skip('.')) {
            digits = digitsAfter(digits);
        }
        places = Math.max(0, at - point - 1);
        return digits;
    }

    private long wholePart() {
        return skip('0') ? 0 : digitsAfter(0);
    }

    /** Reads at least one digit, and returns the number that they form when put after {@code value}. */
    private long digitsAfter(long value) {
        byte[] bytes = text;
        int next = at;
        for (int digit = bytes[next] - '0'; digit >= 0 && digit <= 9; digit = bytes[++next] - '0') {
            value = value * 10 + digit;
        }
        require(next > at);
        at = next;
        return value;
    }

    private String textFrom(int start) {
        return new String(text, start, at - start, ISO_8859_1);
    }
}
