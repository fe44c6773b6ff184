package dev.tickwire.protocol.internal.codec;

import dev.tickwire.common.json.JsonScanner;
import java.util.Locale;

/** A type of the schema. */
public sealed interface FieldType permits FieldType.Scalar, FieldType.Maybe, FieldType.ListOf, Structure {
    /** The types that the schema does not build from others. */
    enum Scalar implements FieldType, JsonScanner.IntegerType {
        U8,
        U32,
        U64,
        I32,
        F32,
        BOOL,
        STR,
        BYTES,
        VEC3,
        QUAT,
        CELL,
        MAP,
        JSON;

        /** Returns {@code value} if it fits this integer type. A u64 uses all of a long's bits. */
        long fitted(long value) {
            if (!holds(value)) {
                throw new IllegalArgumentException(value + " does not fit " + this);
            }
            return value;
        }

        /** JavaScript's numbers are exact only below 2^53. */
        @Override
        public boolean holdsInJson(long value) {
            return this == U64 ? value >>> 53 == 0 : holds(value);
        }

        private boolean holds(long value) {
            return switch (this) {
                case U8 -> value >>> 8 == 0;
                case U32 -> value >>> 32 == 0;
                case I32 -> value == (int) value;
                default -> true;
            };
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** {@code T?} */
    record Maybe(FieldType present) implements FieldType {}

    /** {@code [T]} */
    record ListOf(FieldType item) implements FieldType {}
}
