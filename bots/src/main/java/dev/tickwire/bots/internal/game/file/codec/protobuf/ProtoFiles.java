package dev.tickwire.bots.internal.game.file.codec.protobuf;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.squareup.wire.schema.EnumConstant;
import com.squareup.wire.schema.EnumType;
import com.squareup.wire.schema.Field;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.MessageType;
import com.squareup.wire.schema.OneOf;
import com.squareup.wire.schema.ProtoType;
import com.squareup.wire.schema.Schema;
import com.squareup.wire.schema.SchemaLoader;
import com.squareup.wire.schema.Type;
import dev.tickwire.bots.internal.game.file.codec.ArrayMap;
import dev.tickwire.bots.internal.game.file.codec.Values;
import dev.tickwire.common.files.TextFile;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import okio.Buffer;
import okio.FileSystem;
import okio.ForwardingFileSystem;
import okio.Source;
import org.jspecify.annotations.Nullable;

/** A {@code .proto} file with all that it imports. */
final class ProtoFiles {
    private static final int MAX_MEBIBYTES = 16;

    private final Schema schema;
    private final List<Path> folders;
    private final Map<ProtoType, ProtoMessage> messages = new HashMap<>();

    /**
     * Imports are looked for beside the file, and then one and two folders up, as for {@code game/v1/game.proto}.
     *
     * @throws IllegalArgumentException if the files do not parse or do not fit together
     */
    ProtoFiles(Path file) {
        if (!Files.isRegularFile(file)) {
            throw new IllegalArgumentException("there is no file " + file + "; check the path");
        }
        Path folder = file.toAbsolutePath().normalize().resolve("..").normalize();
        this.folders = Stream.iterate(folder, Objects::nonNull, Path::getParent)
                .limit(3)
                .toList();
        SchemaLoader loader = new SchemaLoader(new TextFiles());
        loader.setLoadExhaustively(true);
        loader.setPermitPackageCycles(true);
        try {
            loader.initRoots(
                    List.of(Location.get(folder.toString(), String.valueOf(file.getFileName()))),
                    folders.stream().map(each -> Location.get(each.toString())).toList());
            this.schema = loader.loadSchema();
        } catch (Exception e) {
            // The library is in Kotlin, and throws IOException without declaring it.
            throw new IllegalArgumentException(
                    String.valueOf(e.getMessage()).strip().replaceAll("\\s+", " "), e);
        }
    }

    /** Those of the user, without the well-known ones that come with the library. */
    List<Path> paths() {
        return schema.getProtoFiles().stream()
                .filter(file -> isUsers(file.getLocation()))
                .map(file -> Path.of(
                                file.getLocation().getBase(), file.getLocation().getPath())
                        .normalize())
                .distinct()
                .toList();
    }

    /** Finds a message by its full name or, if only one fits, by the end of it. */
    ProtoMessage message(String name) {
        String wanted = name.replaceFirst("^\\.", "");
        if (schema.getType(wanted) instanceof MessageType exact) {
            return message(exact);
        }
        List<Type> all = schema.getProtoFiles().stream()
                .filter(file -> isUsers(file.getLocation()))
                .flatMap(file -> file.typesAndNestedTypes().stream())
                .filter(MessageType.class::isInstance)
                .toList();
        List<Type> found = all.stream()
                .filter(type -> type.getType().toString().endsWith("." + wanted))
                .toList();
        if (found.isEmpty()) {
            throw Values.unknown(
                    "message",
                    name,
                    all.stream()
                            .map(type -> name.contains(".") ? type.getType().toString() : type.getName())
                            .toList());
        } else if (found.size() > 1) {
            throw new IllegalArgumentException("'" + name + "' could be "
                    + found.get(0).getType() + " or " + found.get(1).getType() + "; give the full name");
        }
        return message((MessageType) found.get(0));
    }

    private boolean isUsers(Location location) {
        return folders.stream().anyMatch(folder -> folder.equals(Path.of(location.getBase())));
    }

    private ProtoMessage message(MessageType type) {
        ProtoMessage message = messages.get(type.getType());
        if (message == null) {
            message = new ProtoMessage();
            messages.put(type.getType(), message);
            Map<String, ProtoField> fields = new HashMap<>();
            for (Field field : type.getFieldsAndOneOfFields()) {
                fields.putIfAbsent(field.getName(), field(field));
            }
            for (OneOf oneof : type.getOneOfs()) {
                for (Field declared : oneof.getFields()) {
                    ProtoField member = Objects.requireNonNull(fields.get(declared.getName()));
                    member.oneof = oneof.getName();
                    member.whenAbsent = ArrayMap.ABSENT;
                }
            }
            message.define(List.copyOf(fields.values()));
        }
        return message;
    }

    private ProtoField field(Field declared) {
        ProtoType type = Objects.requireNonNull(declared.getType());
        if (type.isMap()) {
            ProtoField field = new ProtoField(declared.getName(), declared.getTag());
            field.shape = ProtoField.Shape.MAP;
            field.whenAbsent = ProtoMessage.NO_ENTRIES;
            field.message = new ProtoMessage();
            field.message.define(List.of(
                    field(ProtoMessage.ENTRY_KEYS[0], 1, Objects.requireNonNull(type.getKeyType()), null),
                    field(ProtoMessage.ENTRY_KEYS[1], 2, Objects.requireNonNull(type.getValueType()), null)));
            return field;
        }
        ProtoField field = field(declared.getName(), declared.getTag(), type, declared.getDefault());
        field.required = declared.isRequired();
        if (declared.isRepeated()) {
            boolean packed = declared.isPacked() && field.kind.wireType != ProtoKind.DELIMITED;
            field.shape = packed ? ProtoField.Shape.PACKED : ProtoField.Shape.REPEATED;
            field.whenAbsent = ProtoMessage.NO_ITEMS;
        }
        return field;
    }

    private ProtoField field(String name, int number, ProtoType type, @Nullable String declaredDefault) {
        ProtoField field = new ProtoField(name, number);
        if (type.isScalar()) {
            field.kind = ProtoKind.valueOf(type.toString().toUpperCase(Locale.ROOT));
            field.whenAbsent = scalar(field.kind, declaredDefault);
        } else if (schema.getType(type) instanceof EnumType constants) {
            field.kind = ProtoKind.ENUM;
            for (EnumConstant constant : constants.getConstants()) {
                field.enumNames.putIfAbsent((long) constant.getTag(), constant.getName());
                field.enumNumbers.put(constant.getName(), (long) constant.getTag());
            }
            field.whenAbsent = declaredDefault != null
                    ? declaredDefault
                    : field.enumNumbers.keySet().stream().findFirst().orElse("");
        } else if (schema.getType(type) instanceof MessageType inner) {
            field.message = message(inner);
        } else {
            throw new IllegalArgumentException(
                    "the type " + type + " of '" + name + "' is not defined; import its file");
        }
        return field;
    }

    private static Object scalar(ProtoKind kind, @Nullable String declared) {
        String number = declared == null ? "0" : declared;
        return switch (kind) {
            case STRING -> declared == null ? "" : declared;
            case BYTES -> declared == null ? new byte[0] : declared.getBytes(UTF_8);
            case BOOL -> Boolean.parseBoolean(declared);
            case DOUBLE, FLOAT ->
                Double.parseDouble(number.replace("inf", "Infinity").replace("nan", "NaN"));
            default -> number.matches("-?0\\w+") ? Long.decode(number) : Values.integer(new BigInteger(number));
        };
    }

    /** Has the library read its files as all others are read, whatever their encoding and line ends. */
    private static final class TextFiles extends ForwardingFileSystem {
        TextFiles() {
            super(FileSystem.SYSTEM);
        }

        @Override
        public Source source(okio.Path file) {
            return new Buffer().writeUtf8(TextFile.read(file.toNioPath(), MAX_MEBIBYTES));
        }
    }
}
