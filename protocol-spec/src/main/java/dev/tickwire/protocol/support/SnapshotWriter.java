package dev.tickwire.protocol.support;

import dev.tickwire.common.json.JsonOutput;
import dev.tickwire.protocol.Encoding;
import dev.tickwire.protocol.ObjectPose;
import dev.tickwire.protocol.ServerMessage;
import dev.tickwire.protocol.internal.codec.BinaryWriter;
import dev.tickwire.protocol.internal.codec.FieldType;
import dev.tickwire.protocol.internal.codec.JsonWriter;
import dev.tickwire.protocol.internal.codec.Schema;
import dev.tickwire.protocol.internal.codec.Structure;
import dev.tickwire.protocol.internal.codec.Varints;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.List;

/** Writes one {@code snapshot} after another: {@code begin}, each {@code player}, {@code end}. Poses allocate nothing. */
public final class SnapshotWriter {
    private static final int TAG = Codec.SERVER.tag(ServerMessage.Snapshot.class);
    private static final Structure OBJECT_POSE = Schema.of(ObjectPose.class);
    private static final FieldType OBJECT_POSES = new FieldType.ListOf(OBJECT_POSE);

    private Encoding encoding = Encoding.BINARY;
    private ByteBuf out = Unpooled.EMPTY_BUFFER;
    private boolean first;

    /** Starts a payload at the end of {@code out}. Exactly {@code players} calls of {@link #player} must follow. */
    public void begin(Encoding encoding, ByteBuf out, long tick, long serverTime, int players) {
        this.encoding = encoding;
        this.out = out;
        first = true;
        if (encoding == Encoding.JSON) {
            JsonOutput json = JsonOutput.begin();
            json.ascii("{\"t\":\"snapshot\",\"tick\":").unsigned(tick);
            json.ascii(",\"serverTime\":").unsigned(serverTime);
            json.ascii(",\"players\":[").appendTo(out);
            return;
        }
        out.writeByte(TAG);
        Varints.write(out, tick);
        Varints.write(out, serverTime);
        Varints.write(out, players);
    }

    public void player(long id, int age, InputView pose) {
        if (encoding == Encoding.JSON) {
            JsonOutput json = JsonOutput.begin();
            json.ascii(first ? "{\"id\":" : ",{\"id\":").unsigned(id);
            json.ascii(",\"seq\":").unsigned(pose.seq);
            json.ascii(",\"age\":").unsigned(age);
            pose.writeMotion(json).appendTo(out);
            first = false;
            return;
        }
        Varints.write(out, id);
        Varints.write(out, pose.seq);
        out.writeByte(age);
        pose.writeMotion(out);
    }

    public void end(List<ObjectPose> objects) {
        if (encoding == Encoding.JSON) {
            JsonOutput json = JsonOutput.begin().ascii("],\"objects\":");
            JsonWriter.write(OBJECT_POSES, objects, json);
            json.ascii('}').appendTo(out);
            return;
        }
        Varints.write(out, objects.size());
        for (int i = 0; i < objects.size(); i++) {
            BinaryWriter.write(OBJECT_POSE, objects.get(i), out);
        }
    }
}
