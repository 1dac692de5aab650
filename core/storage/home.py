"""The released name of AppDirs, which a program needs in order to pass `Broker.open` a `home`."""

from memtend.core.storage.app_dirs import AppDirs

Home = AppDirs
