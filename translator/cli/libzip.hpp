#pragma once

#include "classpath/zip.hpp"

namespace bytelift::cli {

classpath::ZipOpener& libzip();

}  // namespace bytelift::cli
