package dev.tickwire.cli.common;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts a part of Tickwire as a process of its own, with the Java and the classes of this one. */
public final class OwnJvm {
    /** The options with which {@code ./tickwire} and the image start Java: less inlining, so that compiling ends sooner. */
    public static final List<String> QUICK_WARM_UP = List.of("-XX:InlineSmallCode=500", "-XX:FreqInlineSize=100");

    private OwnJvm() {}

    /** Tells whether this JVM lacks {@link #QUICK_WARM_UP}, which a jar cannot ask for by itself. */
    public static boolean warmsUpSlowly() {
        return !ManagementFactory.getRuntimeMXBean().getInputArguments().containsAll(QUICK_WARM_UP);
    }

    /** Returns the words of the command. */
    public static List<String> command(List<String> jvmOptions, Class<?> main, String... arguments) {
        List<String> words = new ArrayList<>();
        words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        words.addAll(QUICK_WARM_UP);
        words.addAll(jvmOptions);
        words.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        words.addAll(List.of(arguments));
        return words;
    }
}
