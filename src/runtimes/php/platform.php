<?php

// Makes Composer choose packages for the PHP that will run them, where another PHP runs Composer.
//
//   php platform.php describe FILE    on the function's PHP, writes what that has
//   php platform.php configure FILE   on Composer's PHP, puts that into the configuration in $COMPOSER_HOME

declare(strict_types=1);

// This PHP and its extensions, by Composer's names for them.
$platform = ['php' => PHP_MAJOR_VERSION . '.' . PHP_MINOR_VERSION . '.' . PHP_RELEASE_VERSION];
foreach (array_diff(get_loaded_extensions(), ['Core', 'standard']) as $extension) {
    preg_match('/\d+(\.\d+){0,3}/', (string) phpversion($extension), $version);
    $platform['ext-' . strtr(strtolower($extension), ' ', '-')] = $version[0] ?? '0';
}

[, $action, $file] = $argv;
if ($action === 'describe') {
    exit(file_put_contents($file, json_encode($platform)) === false ? 1 : 0);
}
// False hides an extension that only Composer's own PHP has.
$hidden = array_map(fn () => false, $platform);
$described = json_decode(file_get_contents($file), true, flags: JSON_THROW_ON_ERROR);
$path = getenv('COMPOSER_HOME') . '/config.json';
$settings = is_file($path) ? json_decode(file_get_contents($path), true, flags: JSON_THROW_ON_ERROR) : [];
$settings['config']['platform'] = $described + $hidden;
exit(file_put_contents($path, json_encode($settings)) === false ? 1 : 0);
