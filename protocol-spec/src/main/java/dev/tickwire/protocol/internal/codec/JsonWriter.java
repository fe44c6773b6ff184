package dev.tickwire.protocol.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tickwire.common.Text;
import dev.tickwire.common.json.JsonOutput;
import dev.tickwire.protocol.Bytes;
import dev.tickwire.protocol.Cell;
import dev.tickwire.protocol.JsonText;
import dev.tickwire.protocol.Quat;
import dev.tickwire.protocol.Vec3;
import io.netty.buffer.ByteBuf;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** Writes any message of the schema as JSON. Absent fields are left out. */
public final class JsonWriter {
    private JsonWriter() {}

    public static void writeMessage(Structure type, Object message, ByteBuf out) {
        JsonOutput json = JsonOutput.begin().ascii(Structure.JSON_BEFORE_NAME).ascii(type.jsonName());
        writeFields(type, message, json);
        json.appendTo(out);
    }

    public static void write(FieldType type, Object value, JsonOutput json) {
        if (type instanceof FieldType.Scalar scalar) {
            writeScalar(scalar, value, json);
        } else if (type instanceof FieldType.Maybe maybe) {
            write(maybe.present(), value, json);
        } else if (type instanceof FieldType.ListOf list) {
            json.ascii('[');
            for (Object item : (List<?>) value) {
                write(list.item(), item, json.separate());
            }
            json.ascii(']');
        } else {
            writeFields((Structure) type, value, json.ascii('{'));
        }
    }

    private static void writeFields(Structure structure, Object record, JsonOutput json) {
        for (Structure.Field field : structure.fields()) {
            Object value = field.of(record);
            if (value != null) {
                write(field.type(), value, json.separate().ascii(field.jsonKey()));
            }
        }
        json.ascii('}');
    }

    private static void writeScalar(FieldType.Scalar type, Object value, JsonOutput json) {
        switch (type) {
            case U8, U32, I32 -> json.signed(type.fitted(((Number) value).longValue()));
            case U64 -> json.unsigned((Long) value);
            case F32 -> json.f32((Float) value);
            case BOOL -> json.ascii(value.toString());
            case STR -> json.string((String) value);
            case JSON -> json.bytes(Text.wellFormed(((JsonText) value).text()).getBytes(UTF_8));
            case BYTES ->
                json.ascii('"')
                        .bytes(Base64.getEncoder().encode(((Bytes) value).toArray()))
                        .ascii('"');
            case VEC3 -> {
                Vec3 vector = (Vec3) value;
                json.ascii('[').f32(vector.x(), vector.y(), vector.z()).ascii(']');
            }
            case QUAT -> {
                Quat turn = (Quat) value;
                json.ascii('[').f32(turn.x(), turn.y(), turn.z());
                json.ascii(',').f32(turn.w()).ascii(']');
            }
            case CELL -> {
                Cell cell = (Cell) value;
                json.ascii('[').signed(cell.cx()).ascii(',').signed(cell.cz()).ascii(']');
            }
            case MAP -> {
                json.ascii('{');
                ((Map<?, ?>) value)
                        .forEach((key, number) ->
                                json.separate().string((String) key).ascii(':').unsigned((Long) number));
                json.ascii('}');
            }
        }
    }
}
