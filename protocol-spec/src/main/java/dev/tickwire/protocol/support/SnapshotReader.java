package dev.tickwire.protocol.support;

import dev.tickwire.common.json.JsonScanner;
import dev.tickwire.protocol.ClientMessage;
import dev.tickwire.protocol.Encoding;
import dev.tickwire.protocol.ObjectPose;
import dev.tickwire.protocol.PlayerPose;
import dev.tickwire.protocol.ServerMessage;
import dev.tickwire.protocol.internal.codec.BinaryReader;
import dev.tickwire.protocol.internal.codec.CompactJsonReader;
import dev.tickwire.protocol.internal.codec.FieldType.Scalar;
import dev.tickwire.protocol.internal.codec.Schema;
import dev.tickwire.protocol.internal.codec.Structure;
import dev.tickwire.protocol.internal.codec.Varints;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Holds the {@code snapshot} that it read last. Poses allocate nothing, in binary and in compact JSON. For one thread. */
public final class SnapshotReader {
    private static final Structure OBJECT_POSE = Schema.of(ObjectPose.class);

    /** One player's entry, which the next {@code read} overwrites. */
    public static final class Entry {
        public final InputView pose = new InputView();
        public long id;
        public int age;
    }

    private final List<Entry> entries = new ArrayList<>();
    private List<ObjectPose> objects = List.of();
    private int players;
    private long tick;
    private long serverTime;

    /** Reads a payload whose tag is that of {@code snapshot}, leaving its indexes alone. */
    public void read(Encoding encoding, ByteBuf payload) {
        if (encoding == Encoding.BINARY) {
            int start = payload.readerIndex();
            try {
                readBinary(payload);
            } finally {
                payload.readerIndex(start);
            }
        } else if (!readCompact(JsonScanner.of(payload))) {
            set((ServerMessage.Snapshot) Objects.requireNonNull(Codec.SERVER.decode(encoding, payload)));
        }
    }

    public long tick() {
        return tick;
    }

    public long serverTime() {
        return serverTime;
    }

    public int playerCount() {
        return players;
    }

    public Entry player(int index) {
        return entries.get(Objects.checkIndex(index, players));
    }

    public List<ObjectPose> objects() {
        return objects;
    }

    public ServerMessage.Snapshot toMessage() {
        List<PlayerPose> poses = entries.subList(0, players).stream()
                .map(entry -> entry.pose.toPose(entry.id, entry.age))
                .toList();
        return new ServerMessage.Snapshot(tick, serverTime, poses, List.copyOf(objects));
    }

    private void begin(long tick, long serverTime) {
        this.tick = tick;
        this.serverTime = serverTime;
        players = 0;
        objects = List.of();
    }

    private Entry addPlayer() {
        if (players == entries.size()) {
            entries.add(new Entry());
        }
        return entries.get(players++);
    }

    private void readBinary(ByteBuf in) {
        Varints.readU32(in);
        begin(Varints.readU32(in), Varints.readU64(in));
        for (int left = Varints.readCount(in); left > 0; left--) {
            Entry entry = addPlayer();
            entry.id = Varints.readU32(in);
            entry.pose.seq = Varints.readU32(in);
            entry.age = Varints.need(in, 1).readUnsignedByte();
            entry.pose.readMotion(in);
        }
        int objectCount = Varints.readCount(in);
        if (objectCount > 0) {
            objects = new ArrayList<>();
            while (objects.size() < objectCount) {
                objects.add((ObjectPose) BinaryReader.readStructure(OBJECT_POSE, in));
            }
        }
    }

    /** Returns false for JSON of any other form. */
    private boolean readCompact(JsonScanner json) {
        begin(
                json.expect("{\"t\":\"snapshot\",\"tick\":").integer(Scalar.U32),
                json.expect(",\"serverTime\":").integer(Scalar.U64));
        for (json.expect(",\"players\":["); json.nextItem(); ) {
            Entry entry = addPlayer();
            entry.id = json.expect("{\"id\":").integer(Scalar.U32);
            entry.pose.seq = json.expect(",\"seq\":").integer(Scalar.U32);
            entry.age = (int) json.expect(",\"age\":").integer(Scalar.U8);
            entry.pose.readMotion(json);
        }
        for (json.expect(",\"objects\":["); json.nextItem(); ) {
            objects = objects.isEmpty() ? new ArrayList<>() : objects;
            objects.add((ObjectPose) CompactJsonReader.read(OBJECT_POSE, json));
        }
        return json.expect('}').matchedAll();
    }

    private void set(ServerMessage.Snapshot snapshot) {
        begin(snapshot.tick(), snapshot.serverTime());
        for (PlayerPose pose : snapshot.players()) {
            Entry entry = addPlayer();
            entry.id = pose.id();
            entry.age = pose.age();
            entry.pose.set(new ClientMessage.Input(
                    pose.seq(), pose.pos(), pose.vel(), pose.yaw(), pose.pitch(), pose.flags()));
        }
        objects = snapshot.objects();
    }
}
