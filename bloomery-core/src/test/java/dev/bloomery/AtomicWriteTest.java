package dev.bloomery;

import static dev.bloomery.Filters.assertHolds;
import static dev.bloomery.Filters.assertSameBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.bloomery.internal.format.AtomicFile;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever happens to a write, the file is the old filter or the new one. */
class AtomicWriteTest {
    private static final List<Long> KEYS = Keys.LONGS.range(0, 100);

    @TempDir
    Path folder;

    private Path file;
    private byte[] old;

    private static LongBloomFilter filter(long capacity) {
        LongBloomFilter filter = LongBloomFilter.create(capacity, 0.01);
        filter.putEach(KEYS);
        return filter;
    }

    @BeforeEach
    void writeTheOldFile() throws IOException {
        file = folder.resolve("ids.bloom");
        filter(100).writeTo(file);
        old = Files.readAllBytes(file);
    }

    @Test
    void aCrashInMidWriteLeavesTheOldFile() throws Exception {
        Process child = ChildJvm.start(ChildJvm.command("64m", Crash.class, file));

        assertThat(child.waitFor()).isEqualTo(Crash.STATUS);
        assertSameBytes(Files.readAllBytes(file), old);
        assertThat(folder.toFile().list()).hasSize(2);
        Files.createFile(folder.resolve(".bloomery-1a-2b.tmp")); // killed before its first byte
        filter(1000).writeTo(file);
        assertThat(folder.toFile().list()).containsExactly("ids.bloom");
        assertThat(LongBloomFilter.readFrom(file).stats().expectedKeys()).isEqualTo(1000);
    }

    static final class Crash {
        static final int STATUS = 77;

        public static void main(String[] arguments) throws IOException {
            AtomicFile.replace(Path.of(arguments[0]), out -> {
                out.write(Filters.bytes(filter(100_000)), 0, 50_000);
                Runtime.getRuntime().halt(STATUS);
            });
        }
    }

    @Test
    void theTemporaryFileOfALivingWriterIsLeftAlone() throws IOException {
        AtomicFile.replace(file, out -> {
            filter(1000).writeTo(out);
            filter(100).writeTo(folder.resolve("same-process.bloom"));
            assertThatCode(() ->
                            ChildJvm.run(ChildJvm.command("64m", WriteTooMuch.class, folder.resolve("other.bloom"))))
                    .doesNotThrowAnyException();
        });

        assertThat(LongBloomFilter.readFrom(file).stats().expectedKeys()).isEqualTo(1000);
        assertThat(folder.toFile().list()).containsOnly("ids.bloom", "same-process.bloom", "other.bloom");
    }

    @Test
    void aTemporaryFileThatWasNeverLockedGoesOnceItIsOld() throws IOException {
        FileTime anHourAgo = FileTime.from(Instant.now().minusSeconds(3600));
        for (String name : List.of(".bloomery-1a.tmp", ".bloomery-notes.tmp")) {
            Files.setLastModifiedTime(Files.writeString(folder.resolve(name), "x"), anHourAgo);
        }
        Files.writeString(folder.resolve(".bloomery-2b.tmp"), "x");

        filter(100).writeTo(file);

        assertThat(folder.toFile().list()).containsOnly("ids.bloom", ".bloomery-notes.tmp", ".bloomery-2b.tmp");
    }

    /** A limit on file size makes the system refuse a write part-way, as a full disk does, and needs no privileges. */
    @Test
    void aFullDiskLeavesTheOldFileAndNoOther() throws Exception {
        List<String> command = new ArrayList<>(List.of("sh", "-c", "ulimit -f 1000 && exec \"$@\"", "sh"));
        command.addAll(ChildJvm.command("64m", WriteTooMuch.class, file));

        assertThat(ChildJvm.run(command)).contains("failed: java.io.IOException");
        assertSameBytes(Files.readAllBytes(file), old);
        assertThat(folder.toFile().list()).containsExactly("ids.bloom");
    }

    static final class WriteTooMuch {
        public static void main(String[] arguments) {
            try {
                filter(5_000_000).writeTo(Path.of(arguments[0]));
            } catch (IOException e) {
                System.out.println("failed: " + e);
            }
        }
    }

    @Test
    void readersNeverSeeHalfOfAFile() throws Exception {
        AtomicInteger writing = new AtomicInteger(2);
        Threads.race(3, thread -> {
            if (thread < 2) {
                try {
                    for (int round = 1; round <= 10; round++) {
                        filter(50_000L * round + thread).writeTo(file);
                    }
                } finally {
                    writing.decrementAndGet();
                }
            } else {
                do {
                    assertHolds(LongBloomFilter.readFrom(file), KEYS);
                } while (writing.get() > 0);
            }
        });
        assertThat(folder.toFile().list()).containsExactly("ids.bloom");
    }

    @Test
    void keepsPermissionsAndLinks() throws IOException {
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
        Path link = Files.createSymbolicLink(folder.resolve("current"), file.getFileName());

        filter(1000).writeTo(link);

        assertThat(link).isSymbolicLink();
        assertThat(LongBloomFilter.readFrom(file).stats().expectedKeys()).isEqualTo(1000);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-r-----");
    }

    @Test
    void writesThroughALinkToAFileThatIsYetToBe() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("current"), Path.of("next.bloom"));

        filter(100).writeTo(link);

        assertThat(link).isSymbolicLink();
        assertSameBytes(Files.readAllBytes(folder.resolve("next.bloom")), old);
    }

    @Test
    void namesAPathThatCannotBeAFile() throws IOException {
        Path loop = Files.createSymbolicLink(folder.resolve("loop"), Path.of("loop"));

        assertThatExceptionOfType(NoSuchFileException.class)
                .isThrownBy(() -> filter(100).writeTo(folder.resolve("none/ids.bloom")))
                .withMessageContainingAll("ids.bloom", "folder does not exist");
        assertThatExceptionOfType(FileSystemException.class)
                .isThrownBy(() -> filter(100).writeTo(folder))
                .withMessageContaining("not a regular file");
        assertThatExceptionOfType(FileSystemException.class)
                .isThrownBy(() -> filter(100).writeTo(loop))
                .withMessageContaining("symbolic links");
    }
}
