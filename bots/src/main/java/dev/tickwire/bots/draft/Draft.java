package dev.tickwire.bots.draft;

import dev.tickwire.bots.internal.game.recording.HarReader;
import dev.tickwire.common.BadInputException;
import dev.tickwire.common.NoVerdictException;
import java.nio.file.Path;
import java.util.List;

/**
 * A dialect file that was worked out from a recording.
 *
 * @param url what to give as {@code --url} with it
 * @param gaps what could not be worked out
 * @param warnings what {@code try} is too short to show, but a load test may
 * @param secrets the variables that stand for recorded secrets, such as {@code account.password}
 */
public record Draft(String yaml, String url, List<String> gaps, List<String> warnings, List<String> secrets) {
    /**
     * Reads a HAR file, and drafts.
     *
     * @throws BadInputException if the recording cannot be used, naming the cause and what to do
     * @throws NoVerdictException if the game's version of Socket.IO or Colyseus is too old
     */
    public static Draft from(Path recording) {
        return Drafter.draft(HarReader.read(recording));
    }
}
