package dev.tickwire.reports.capacity;

import dev.tickwire.common.Secrets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a capacity search ran, and where.
 *
 * @param gates the explicit ones
 * @param server what sort of server it was, or its URL
 * @param serverCores which cores the server had, in words
 * @param generatorCores which the generator had
 * @param sameMachine whether the server ran on the generator's machine, so that the run's hardware is its own
 * @param minPlayers fewer are a fail
 * @param machines how many machines shared the players; null for one
 * @param dialect the game's name; null for the Tickwire protocol
 * @param networks each group that was on a simulated network, with that network in words; null if the file
 *     records neither this nor the game
 */
public record Setup(
        String scenario,
        List<String> wires,
        int roomSize,
        List<String> gates,
        String server,
        String serverCores,
        String generatorCores,
        boolean sameMachine,
        int minPlayers,
        @Nullable Integer machines,
        @Nullable String dialect,
        @Nullable String networks) {

    public Setup {
        wires = List.copyOf(wires);
        gates = List.copyOf(gates);
        server = Secrets.maskUrls(server);
    }

    /** Returns how many machines shared the players. */
    public int machineCount() {
        return machines == null ? 1 : Math.max(1, machines);
    }

    /** Returns the load in words, such as {@code arena over tcp, rooms of 16}. */
    public String load() {
        return load(
                dialect == null ? "" : " (" + dialect + ")",
                networks == null || networks.isEmpty() ? "" : ", " + networks);
    }

    /** Returns the load without its game and networks. */
    public String plainLoad() {
        return load("", "");
    }

    private String load(String game, String onNetworks) {
        return scenario + game + " over " + String.join(", ", wires) + ", rooms of " + roomSize + onNetworks
                + (gates.isEmpty() ? "" : ", gates " + String.join(" ", gates));
    }
}
