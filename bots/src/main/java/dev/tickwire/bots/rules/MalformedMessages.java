package dev.tickwire.bots.rules;

import dev.tickwire.bots.internal.game.file.SessionTap;
import dev.tickwire.bots.internal.game.file.SessionTap.Frame;
import dev.tickwire.bots.internal.game.file.model.Action;
import dev.tickwire.bots.internal.game.file.model.Step;
import dev.tickwire.bots.internal.game.file.value.Template;
import dev.tickwire.bots.internal.measure.RunClock;
import dev.tickwire.net.Framing;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The third sends messages that are broken, one at a time, so that a failure can name the one that did it. */
final class MalformedMessages {
    private static final int HUGE = 1 << 20;
    private static final int HUGE_DATAGRAM = 60_000;
    private static final long SHORTEST_PAUSE = 25 * Round.MS;
    private static final long LONGEST_PAUSE = 250 * Round.MS;

    /** Harm shows a little late, so a second round takes its time over this many messages up to the last one sent. */
    private static final int SUSPECTS = 6;

    private static final List<@Nullable Object> OTHER_TYPES =
            Arrays.asList(Fields.MISSING, null, "text", 7L, true, List.of(), Map.of());

    /** Gets the third ready and sends one message. Returns the bot that sent it, or null if it cannot be sent. */
    private interface Attempt {
        @Nullable
        RuleBot send();
    }

    private final Round round;
    private final List<Attempt> attempts = new ArrayList<>();

    private MalformedMessages(Round round) {
        this.round = round;
    }

    /** Empty, cut short and unknown messages, both before and after joining. */
    static Finding frames(Round round) {
        RuleBot sample = round.third(true);
        sample.wander();
        round.within(Round.SECOND, () -> round.inputs().stream().allMatch(sample.tap.firstFrames::containsKey));
        Map<String, Frame> frames = new LinkedHashMap<>();
        frames.put("an empty message", new Frame(new byte[0], true));
        if (round.webSocket) {
            frames.put("an empty binary message", new Frame(new byte[0], false));
        }
        for (String text : List.of("unknown", "null", "[]", "{}")) {
            frames.put("the text " + text, new Frame(text.getBytes(StandardCharsets.UTF_8), true));
        }
        frames.put("the bytes c1 ff fe 00", new Frame(new byte[] {(byte) 0xc1, -1, -2, 0}, false));
        round.thread.run(() -> sample.tap.firstFrames.forEach((template, frame) -> {
            // The bytes are not shown, since a part of a secret would not be recognised.
            String whole = SessionTap.show(sample.tap.firstValues.get(template));
            int size = frame.bytes().length;
            IntStream.of(1, size / 2, size - 1)
                    .filter(length -> length > 0 && length < size)
                    .forEach(length -> frames.put(
                            "the first " + length + " of the " + size + " bytes of " + whole,
                            new Frame(Arrays.copyOf(frame.bytes(), length), frame.text())));
            if (size > 0) {
                byte[] unknown = frame.bytes().clone();
                unknown[0] = (byte) (frame.text() ? '9' : 0xee);
                frames.put(
                        whole + " with 0x%02x as its first byte".formatted(unknown[0]),
                        new Frame(unknown, frame.text()));
            }
        }));
        round.dismissThird();
        MalformedMessages all = new MalformedMessages(round);
        frames.forEach((what, frame) -> all.addFrame(what, frame, true));
        if (round.file.join().stream().anyMatch(step -> step.send() != null)) {
            frames.forEach((what, frame) -> all.addFrame(what + ", before joining", frame, false));
            round.inputs().forEach(input -> all.addMessage(input, "before joining", value -> value, false));
        }
        return all.play(0);
    }

    /** Each wrong message takes the place of the right one, on a connection of its own. */
    static Finding joinFields(Round round) {
        List<Template> steps = sends(round.file.join());
        Round.require(!steps.isEmpty(), "the file sends nothing to join");
        RuleBot sample = round.third(true);
        MalformedMessages all = new MalformedMessages(round);
        round.thread.run(() -> steps.forEach(step -> variants(step, sample.tap.firstValues.get(step))
                .forEach((what, change) -> all.attempts.add(() -> all.joinWith(step, what, change)))));
        return all.play(round.tick);
    }

    static Finding inputFields(Round round) {
        Round.require(!round.inputs().isEmpty(), "the file has no input");
        // A server may keep an input and fail on it in its next tick, unless another has replaced it by then.
        return new MalformedMessages(round).addFields(round.inputs(), false).play(round.tick);
    }

    static Finding otherFields(Round round) {
        List<Template> others = Stream.concat(
                        round.file.actions().stream().map(Action::send),
                        round.file.replies().stream().flatMap(reply -> Stream.ofNullable(reply.send())))
                .toList();
        List<Template> goodbyes = sends(round.file.leave());
        Round.require(!others.isEmpty() || !goodbyes.isEmpty(), "the file has no actions, replies or leave steps");
        return new MalformedMessages(round)
                .addFields(others, false)
                .addFields(goodbyes, true)
                .play(0);
    }

    static Finding huge(Round round) {
        boolean short16 = !round.webSocket
                && round.file
                        .framing()
                        .filter(framing -> framing == Framing.U16BE || framing == Framing.U16LE)
                        .isPresent();
        int size = round.udp || short16 ? HUGE_DATAGRAM : HUGE;
        String filler = "a".repeat(size);
        String amount = size == HUGE ? "1 MiB" : "60 KB";
        MalformedMessages all = new MalformedMessages(round);
        for (boolean text : round.webSocket ? List.of(true, false) : List.of(true)) {
            all.addFrame(
                    "a " + (text ? "" : "binary ") + "message of " + amount + " of the letter a",
                    new Frame(filler.getBytes(StandardCharsets.UTF_8), text),
                    true);
        }
        for (Template input : round.inputs().stream().limit(1).toList()) {
            all.addMessage(
                    input,
                    "padded to " + amount,
                    value -> value instanceof List<?> list
                            ? Stream.concat(list.stream(), Stream.of(filler)).toList()
                            : value instanceof Map<?, ?> map && map.get("data") instanceof Map
                                    ? Fields.with(value, List.of("data", "padding"), filler)
                                    : Fields.with(value, List.of("padding"), filler),
                    true);
        }
        for (Action action : round.file.actions()) {
            action.send()
                    .pathTo("text")
                    .ifPresent(path -> all.addMessage(
                            action.send(),
                            "with a text of " + amount,
                            value -> Fields.with(value, path, filler),
                            true));
        }
        return all.play(LONGEST_PAUSE);
    }

    private static List<Template> sends(List<Step> steps) {
        return steps.stream().flatMap(step -> Stream.ofNullable(step.send())).toList();
    }

    /** Returns each way to spoil one field of a message, by its description. */
    private static Map<String, UnaryOperator<@Nullable Object>> variants(Template template, @Nullable Object message) {
        Map<String, UnaryOperator<@Nullable Object>> variants = new LinkedHashMap<>();
        for (List<Object> path : Fields.paths(message)) {
            Object right = Fields.get(message, path);
            Object written = Fields.get(template.sample(), path);
            // A constant may be what names the message's kind.
            Stream<Object> unknown = written instanceof String
                    ? Stream.of("unknown", "__proto__")
                    : written instanceof Number ? Stream.of(250L) : Stream.empty();
            Stream.concat(OTHER_TYPES.stream().filter(wrong -> !isSameType(wrong, right)), unknown)
                    .forEach(wrong ->
                            variants.put(Fields.describe(path, wrong), value -> Fields.with(value, path, wrong)));
        }
        return variants;
    }

    private static boolean isSameType(@Nullable Object one, @Nullable Object other) {
        return Stream.of(String.class, Number.class, Boolean.class, List.class, Map.class)
                .anyMatch(type -> type.isInstance(one) && type.isInstance(other));
    }

    private MalformedMessages addFields(List<Template> templates, boolean leaves) {
        RuleBot sample = round.third(true);
        for (Template template : templates) {
            round.thread
                    .call(() -> variants(template, Fields.render(template, sample.tap.variables())))
                    .forEach((what, change) -> attempts.add(() -> {
                        if (leaves) {
                            // The last message may have put it out of the game, and on UDP nothing says so.
                            round.dismissThird();
                        }
                        return sendChanged(template, what, change, true);
                    }));
        }
        return this;
    }

    private void addFrame(String what, Frame frame, boolean joined) {
        attempts.add(() -> {
            RuleBot bot = round.third(joined);
            return round.thread.call(() -> sent(bot.tap.send(frame), what)) ? bot : null;
        });
    }

    private void addMessage(Template template, String what, UnaryOperator<@Nullable Object> change, boolean joined) {
        attempts.add(() -> sendChanged(template, what, change, joined));
    }

    private @Nullable RuleBot sendChanged(
            Template template, String what, UnaryOperator<@Nullable Object> change, boolean joined) {
        RuleBot bot = round.third(joined);
        boolean sent = round.thread.call(() -> {
            Object right = Fields.next(bot.tap, template);
            Object wrong = change.apply(right);
            return right != null && sent(bot.tap.send(wrong), SessionTap.show(wrong) + " (" + what + ")");
        });
        return sent ? bot : null;
    }

    private @Nullable RuleBot joinWith(Template step, String what, UnaryOperator<@Nullable Object> change) {
        // A server may make a newcomer wait for the last one's place.
        for (int tries = 0; tries < 12; tries++) {
            RuleBot bot = round.newThird();
            AtomicLong framesBefore = new AtomicLong(-1);
            bot.tap.changeMessage = (template, value) -> {
                if (!template.equals(step)) {
                    return value;
                }
                framesBefore.set(bot.tap.framesWritten);
                round.act(SessionTap.show(change.apply(value)) + " (" + what + ")");
                return change.apply(value);
            };
            bot.connect(round.url(), true);
            round.within(RunClock.NEVER, () -> framesBefore.get() >= 0 || bot.hasEnded());
            if (framesBefore.get() >= 0) {
                return round.thread.call(() -> bot.tap.framesWritten > framesBefore.get()) ? bot : null;
            }
            round.pause(LONGEST_PAUSE);
        }
        throw new Round.Over(
                Finding.skipped("after " + round.position + " wrong messages, the third bot could not get in"));
    }

    private boolean sent(boolean sent, String what) {
        if (sent) {
            round.act(what);
        }
        return sent;
    }

    /** Sends all, with at least {@code pause} after each. A second round starts with those that the first suspects. */
    private Finding play(long pause) {
        long usual = Math.min(LONGEST_PAUSE, Math.max(SHORTEST_PAUSE, pause + pause / 5));
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, attempts.size()).boxed().toList());
        int suspects = round.earlier == null ? 0 : Math.min(SUSPECTS, round.earlier.position + 1);
        if (round.earlier != null) {
            Collections.rotate(order, suspects - 1 - round.earlier.position);
        }
        boolean any = false;
        RuleBot last = null;
        int firstOfConnection = 0;
        for (int at = 0; at < order.size(); at++) {
            round.position = order.get(at);
            RuleBot bot = attempts.get(round.position).send();
            if (bot == null) {
                continue;
            }
            any = true;
            firstOfConnection = bot.equals(last) ? firstOfConnection : at;
            last = bot;
            if (at < suspects) {
                round.settle();
            } else {
                long sentAt = round.thread.now();
                round.pause(usual);
                // Only an update shows that a tick has passed or, over UDP, that the server is still there.
                round.awaitUpdates(
                        round.udp || pause > 0 ? sentAt + 5 * Round.MS : round.thread.now() - 2 * round.tick);
                if (pause > 0 && round.thread.now() - sentAt > 3 * Math.max(usual, round.tick)) {
                    // On so busy a machine, that update may have been made before the message was read.
                    round.settle();
                }
            }
            if (bot.hasEnded() && at > firstOfConnection) {
                // The message before may be the one that ended the connection, and this one may not have been read.
                at--;
            }
        }
        round.settle();
        return any ? Finding.PASSED : Finding.skipped("the codec can send none of the wrong messages");
    }
}
