module example {
    requires dev.sonde;
}
