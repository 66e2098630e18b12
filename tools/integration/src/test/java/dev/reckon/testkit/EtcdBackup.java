package dev.reckon.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.springframework.util.FileSystemUtils;

/** A copy of etcd's data. Restoring it takes the cluster, and its versions, back in time. */
public record EtcdBackup(ControlPlane plane, Path copy) {
    public static EtcdBackup take(ControlPlane plane, Path folder) {
        plane.restartWith(data -> replace(folder, data));
        return new EtcdBackup(plane, folder);
    }

    public void restore() {
        plane.restartWith(data -> replace(data, copy));
    }

    private static void replace(Path target, Path source) {
        try {
            FileSystemUtils.deleteRecursively(target);
            FileSystemUtils.copyRecursively(source, target);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
